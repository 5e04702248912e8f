#include "tests/runtime/kernels/grammar.h"

#include "runtime/base/text.h"

namespace hfb::test::kernels {
namespace {

// Where an expression stops growing, $e, $u and $w become $E, $U and $W.
constexpr std::string_view kRecursive = "euw";
constexpr std::string_view kLeaves = "EUW";
constexpr unsigned kDeepest = 2;

std::vector<std::string> expressions() {
  return {"($e + $e)", "($e - $e)", "($e * $e)", "($e ^ $e)", "($e + ($e & $e))", "($e << ($e & 31) | $e >> $s)",
          // Clang 19 divides wrongly for AMD GPUs where it can see that an unsigned dividend was sign-extended.
          "($e * one / ($e % 1000 + 1))", "($e * one % ($e | 1))", "unsigned(int($e) >> $s)",
          "unsigned(int($e) / ($k + 1))", "unsigned((signed char)$e)", "unsigned((unsigned short)$e)",
          "unsigned(short($e) * (signed char)$e)", "($c ? $e : $e)", "($e + ($c))", "($e - ($c))", "min($e, $e)",
          "unsigned(max(int($e), int($e)))", "($e + __popc($e))", "($e + __clz($e))", "($e + __ffs($e))", "__brev($e)",
          "__umulhi($e, $e)", "__builtin_bswap32($e)", "__builtin_rotateleft32($e, $e)", "(v0 > v1 ? v0 - v1 : 0u)",
          "(v1 + v2 < v1 ? ~0u : v1 + v2)", "unsigned((v0 > v2) - (v0 < v2))",
          "unsigned(float($e & 1023) * float($e & 1023) + float($k))", "unsigned($w >> $s)", "unsigned($w >> 32)",
          "in[$e % 256]", "own[$p % 4]", "unsigned(record.$f)"};
}

std::vector<std::string> private_statements() {
  return {"$v $o $e;",
          "$v $o $e;",
          "$v = $v * 33 + $e;",
          "wide $o $w;",
          "own[$p % 4] $o $e;",
          "record.$f = $w;",
          "record.$f ^= record.$f;",
          "record.$f = 1ull * record.$f + $e;",
          "wide += record.$f;",
          "$v += record.$f < record.$f;",
          "memcpy(&wide, (const char*)in + $e % 1000, $k);",
          "memcpy((char*)own + $p % 9, &wide, $k);",
          "{ unsigned x = $e, y = 0; for (int i = 0; i <= $k; ++i, x >>= 1) y = y << 1 | (x & 1); $v += y; }",
          "for (unsigned i = 0, n = $e % 20; i < n; ++i) $v += i;",
          "for (unsigned long long i = 0, n = $e % 20; i < n; ++i) wide += i * i;",
          "{ unsigned x; const bool over = __builtin_mul_overflow($e >> $s, $e, &x); $v += x + over; }",
          "{ int x; const bool over = __builtin_add_overflow($e, int($e), &x); $v += over ? 1 : x; }",
          "{ long long x; bool o = __builtin_mul_overflow((long long)$w, int($e), &x); wide ^= x + 0ull + o; }"};
}

}  // namespace

Grammar::Grammar(std::uint64_t seed)
    : random_(seed),
      alternatives_{
          {'a', private_statements()},
          {'e', expressions()},
          {'E', {"$v", "$v", "$v", "$v", "t", "$K", "$U"}},
          {'u', {"($u + $u)", "($u * $K >> 9)", "($u ^ $u)", "in[$u % 256]"}},
          {'U', {"one", "same", "same", "blockIdx.x", "$ku"}},
          {'w', {"($w + $w)", "($w * $w)", "($w ^ $w >> ($e & 63))", "($w * one / ($e | 1))", "__umul64hi($w, $w)"}},
          {'W', {"wide", "wide", "(0x9e3779b97f4a7c15ull * $E)", "(0ull + int($E))"}},
          {'c',
           {"$e < $e", "int($e) > int($e)", "$e % 3 == 0", "($e & 4) != 0", "t < $s", "t % 2 == 0", "t == $k",
            "($e & 1) != ($e < $e)", "t > $k && $e % 4 != 0", "t < $k || $w < $w"}},
          {'b', {"$u % 2 == 0", "$u % 3 != 0", "one == 1", "one != 1", "blockIdx.x == 0"}},
          {'v', {"v0", "v1", "v2"}},
          {'o', {"+=", "+=", "^=", "-="}},
      } {}

std::string Grammar::expand(std::string_view pattern, unsigned depth) {
  std::string text;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] != '$') {
      text += pattern[at];
      continue;
    }
    const char letter = pattern[++at];
    if (letter == 'k' || letter == 's') {
      text += concat(1 + below(letter == 'k' ? 7 : 31));
    } else if (letter == 'K') {
      text += concat(below(std::size_t{1} << 32), 'u');
    } else if (const std::size_t kind = kRecursive.find(letter); kind == std::string_view::npos) {
      text += expand(pick(alternatives_.at(letter)), depth);
    } else {
      text += expand(pick(alternatives_.at(depth >= kDeepest || one_in(2) ? kLeaves[kind] : letter)), depth + 1);
    }
  }
  return text;
}

}  // namespace hfb::test::kernels
