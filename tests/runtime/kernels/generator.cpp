#include "tests/runtime/kernels/generator.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "runtime/base/text.h"
#include "tests/runtime/kernels/fragment.h"
#include "tests/runtime/kernels/grammar.h"
#include "tests/runtime/kernels/memory.h"

namespace hfb::test::kernels {
namespace {

// The threads that are sure to reach a statement together. A warp here is 32 lanes, or an aligned half of 64.
enum class Together { thread, warp, block };

struct Place {
  Together together = Together::block;
  unsigned depth = 0;
  bool in_loop = false;  // directly, so that `break` and `continue` mean it
  bool in_helper = false;

  Place inside(Together narrower) const { return {std::min(together, narrower), depth + 1, in_loop, in_helper}; }
};

constexpr unsigned kDeepestNesting = 3;
constexpr const char* kFirstThread = "thread 0";

// Every function has the same names in reach, so any statement fits in any of them. Each of the block's arrays has two
// cells for each thread: `tile` and `other` in shared memory, and `global`.
constexpr const char* kHelperParameters =
    "(const unsigned* in, unsigned* totals, unsigned* tile, Cell* other, unsigned* global, Record& record, unsigned t, "
    "unsigned one, unsigned same, unsigned v0, unsigned v1, unsigned& v2)";
constexpr const char* kHelperArguments = "(in, totals, tile, other, global, record, t, one, same, $e, $v, v2)";
constexpr const char* kLocals = "unsigned long long wide = 0x100000001b3ull * v0;\nunsigned own[4] = {v1, $K, t, v0};";
constexpr const char* kDigest = "v0 + 3 * v1 + 5 * v2 + unsigned(wide ^ wide >> 32) + own[$p % 4] + same";

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : seed_(seed), grammar_(seed) {}

  Kernel kernel() {
    const auto shape = grammar_.pick<BlockShape>({{32, 1, 1},
                                                  {32, 1, 1},
                                                  {64, 1, 1},
                                                  {64, 1, 1},
                                                  {128, 1, 1},
                                                  {256, 1, 1},
                                                  {96, 1, 1},
                                                  {48, 1, 1},
                                                  {37, 1, 1},
                                                  {1, 1, 1},
                                                  {8, 8, 1},
                                                  {16, 6, 1},
                                                  {5, 7, 1},
                                                  {1, 64, 1},
                                                  {4, 4, 4},
                                                  {3, 2, 5}});
    threads_ = shape.threads();
    const unsigned blocks = 1 + grammar_.below(std::min<std::size_t>(3, kMostThreads / threads_));
    // A lane that has returned has no value to shuffle, so no kernel has both.
    const unsigned style = grammar_.below(4);
    uses_warps_ = style == 0;
    threads_return_ = style == 1;
    const bool dynamic = grammar_.one_in(4);
    arrays_ = grammar_.pick<std::vector<std::string>>(
        {{"tile"}, {"tile"}, {"global"}, {"tile", "other"}, {"tile", "global"}, {"tile", "other", "global"}});
    // With constant indices the optimiser keeps the private array in registers.
    grammar_['p'] = {pick({"$E", "$k"})};
    grammar_['T'] = {concat(threads_)};
    declarations_ =
        concat("using Cell = unsigned ", grammar_.expand(pick({"char", "short", "int", "long long"})), ";\n");
    declarations_ += record_type();

    Fragment body = opening(shape, dynamic);
    Fragment work = sequence({}, 3 + grammar_.below(5));
    if (grammar_.one_in(3)) {
      work = loop("for (long row = blockIdx.x; row < one * 3L; row += gridDim.x)", work, grammar_.one_in(2));
    }
    body = body + work;
    body = body + closing();

    const std::string name = concat("kernel_", seed_);
    const std::string source =
        concat("namespace seed_", seed_, " {\n", declarations_, "extern \"C\" __global__ void ", name,
               "(const unsigned* in, unsigned* out, unsigned* cells, Record* records, unsigned* totals, unsigned one) ",
               braced(body.text), "\n}\n");
    return {seed_, name, source, blocks, shape, dynamic ? 2 * threads_ * unsigned{sizeof(unsigned)} : 0};
  }

 private:
  std::string pick(const std::vector<std::string>& choices) { return grammar_.pick(choices); }
  Fragment say(const std::string& pattern, const Accesses& accesses = {}) {
    return statement(grammar_.expand(pattern), accesses);
  }

  // Runs of bit fields fill whole bytes, so that a packed record has no padding to differ in.
  std::string record_type() {
    std::string fields;
    const auto add_field = [&](const std::string& type, const std::string& width) {
      grammar_['f'].push_back(concat('f', grammar_['f'].size()));
      fields += concat(type, ' ', grammar_['f'].back(), width, ";\n");
    };
    for (unsigned runs = 1 + grammar_.below(2); runs > 0; --runs) {
      for (unsigned bits = 8 * (1 + grammar_.below(kLargestRecord / 2 - sizeof(int))); bits > 0;) {
        const unsigned width = std::min(bits, 1 + grammar_.below(60));
        add_field(pick({"unsigned long long", "long long"}), concat(" : ", width));
        bits -= width;
      }
      if (grammar_.one_in(2)) add_field(pick({"unsigned char", "short", "unsigned"}), "");
    }
    packed_ = !grammar_.one_in(4);
    return concat("struct ", packed_ ? "__attribute__((packed)) " : "", "Record ", braced(fields), ";\n");
  }

  Fragment opening(const BlockShape& shape, bool dynamic) {
    std::string text = concat(dynamic ? "extern __shared__ unsigned tile[];\n" : "__shared__ unsigned tile[2 * $T];\n",
                              "__shared__ Cell other[2 * $T];\n"
                              "unsigned* global = cells + blockIdx.x * 2 * $T;\n"
                              "const unsigned t = threadIdx.x",
                              shape.x == threads_ ? "" : " + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)",
                              ", id = blockIdx.x * $T + t;\n"
                              "unsigned same = in[blockIdx.x], v0 = in[id % 256], v1 = t * $K, v2 = $K;\n",
                              kLocals, '\n');
    text += packed_ ? pick({"Record& record = records[id];", "Record record = records[id];"}) : "Record record = {};";
    Fragment code = say(text);
    for (const std::string& array : arrays_) {
      if (array == "global") continue;
      const Pair cells = own_cells();
      code = code + say(concat(array, '[', cells.left, "] = $E * $K;\n", array, '[', cells.right, "] = $E + t;"),
                        {{array, true, cells.left}});
    }
    return code;
  }

  Fragment closing() {
    Fragment code;
    for (const std::string& array : arrays_) {
      if (array == "global") continue;
      const Pair cells = own_cells();
      code = code + say(concat("v1 += ", array, '[', cells.left, "] * 7u + ", array, '[', cells.right, "];"),
                        {{array, false, cells.left}});
    }
    return code + say(concat("out[id] = ", kDigest, " + unsigned(record.$f);"));
  }

  // Two cells for each thread, which no other thread has under the same rule. `left` serves as the rule's name.
  struct Pair {
    std::string left, right;
  };
  Pair own_cells() {
    unsigned factor = 3;
    while (std::gcd(factor, threads_) != 1) factor += 2;
    const std::string slot = grammar_.expand(pick({"t", "t", "t", "($T - 1 - t)", "($T - 1 - t)", "(t + $k) % $T",
                                                   "(t + one) % $T", concat("t * ", factor, " % $T")}));
    if (grammar_.one_in(3)) return {concat("2 * (", slot, ')'), concat("2 * (", slot, ") + 1")};
    return {slot, concat(slot, " + ", threads_)};
  }

  Fragment sequence(const Place& place, unsigned length) {
    Fragment code;
    while (length > 0) {
      const Fragment next = any_statement(place);
      if (place.together != Together::block && may_race(code, next)) continue;
      code = code + next;
      --length;
    }
    return code;
  }

  Fragment nested(const Place& place) { return sequence(place, 1 + grammar_.below(place.depth == 1 ? 3 : 2)); }

  Fragment any_statement(const Place& place) {
    using Maker = Fragment (Generator::*)(const Place&);
    std::vector<Maker> makers;
    const auto offer = [&](Maker maker, std::size_t weight, bool allowed = true) {
      if (allowed) makers.insert(makers.end(), weight, maker);
    };
    const bool whole_block = place.together == Together::block;
    const bool may_nest = place.depth < kDeepestNesting && nestings_left_ > 0;
    offer(&Generator::arithmetic, 5);
    offer(&Generator::read, 4);
    offer(&Generator::write, 4);
    offer(&Generator::by_first_thread, 1);
    offer(&Generator::atomic, 2);
    offer(&Generator::agreement, 2, whole_block);
    offer(&Generator::tree, 2, whole_block && may_nest);
    offer(&Generator::warp_call, 6, uses_warps_ && place.together != Together::thread);
    offer(&Generator::conditional, 3, may_nest);
    offer(&Generator::repetition, 3, may_nest);
    offer(&Generator::choice, 1, may_nest);
    offer(&Generator::helper_call, 1, may_nest && !place.in_helper);
    offer(&Generator::jump, 2, place.in_loop);
    offer(&Generator::early_return, threads_return_ ? 2 : 1, !place.in_helper && (threads_return_ || whole_block));
    return (this->*grammar_.pick(makers))(place);
  }

  Fragment arithmetic(const Place& /*place*/) { return say("$a"); }

  Fragment read(const Place& /*place*/) {
    const std::string array = pick(arrays_);
    if (grammar_.one_in(3)) return say(concat("$v $o ", array, "[$e % (2 * $T)];"), {{array, false, ""}});
    const Pair cells = own_cells();
    const std::string index = pick({cells.left, cells.right});
    return say(concat(pick({"$v = ", "$v $o "}), array, '[', index, "];"), {{array, false, cells.left}});
  }

  Fragment write(const Place& /*place*/) {
    const std::string array = pick(arrays_);
    const Pair cells = own_cells();
    const std::string index = pick({cells.left, cells.right});
    return say(concat(array, '[', index, pick({"] = $v;", "] = $e;", "] $o $e;"})), {{array, true, cells.left}});
  }

  Fragment by_first_thread(const Place& /*place*/) { return first_thread_writes(pick(arrays_)); }

  Fragment first_thread_writes(const std::string& array) {
    const std::string index = pick({"0", concat(2 * std::bit_floor(threads_) - 1), "$u % (2 * $T)"});
    return say(concat("if (t == 0) ", array, '[', index, pick({"] = $k;", "] = $e;", "] $o $e;"})),
               {{array, true, kFirstThread}});
  }

  Fragment atomic(const Place& /*place*/) {
    const std::string array = pick(arrays_);
    if (array != "other" && grammar_.one_in(2)) {
      const std::string name = pick({"atomicAdd", "atomicXor", "atomicMin", "atomicMax", "atomicOr", "atomicAnd"});
      return say(concat(name, "(&", array, "[$e % ", pick({"2", "(2 * $T)"}), "], $e);"), {{array, true, name}});
    }
    return say(pick({"atomicAdd(&totals[$e % 2], $e);", "atomicSub(&totals[1], $e);", "atomicXor(&totals[2], $e);",
                     "atomicMax((int*)&totals[3], int($e));", "atomicAdd((unsigned long long*)&totals[4], $w);",
                     "atomicMax((unsigned long long*)&totals[6], $w);", "atomicInc(&totals[8], 100u);",
                     "atomicAdd((float*)&totals[9], float($e % 4));",
                     // Whoever draws which ticket, their sum is the same.
                     "atomicAdd(&totals[10], atomicAdd(&totals[11], 1u));"}));
  }

  // Gives the block a new value to agree on, which later decides who reaches barriers.
  Fragment agreement(const Place& /*place*/) {
    if (grammar_.one_in(2)) {
      const std::string array = pick(arrays_);
      return say(concat("same += ", array, "[$u % (2 * $T)];"), {{array, false, ""}});
    }
    return barrier(grammar_.expand(pick({"__syncthreads();", "__syncthreads();", "same += __syncthreads_count($c);",
                                         "same += __syncthreads_or($c);"})));
  }

  // Sweeps of a reduction or a scan: in each round, half or twice as many threads work on a pair of cells each.
  Fragment tree(const Place& place) {
    --nestings_left_;
    const std::string array = pick(arrays_);
    const unsigned leaves = std::bit_floor(threads_);
    const std::string limit = pick({concat(leaves), concat(leaves), concat("int(one) * ", leaves)});
    const Pair cells =
        grammar_.one_in(3) ? Pair{"me", "me + busy"} : Pair{"gap * (2 * me + 1) - 1", "gap * (2 * me + 2) - 1"};
    const std::string left = concat(array, '[', cells.left, ']'), right = concat(array, '[', cells.right, ']');
    bool narrows = !grammar_.one_in(4);
    Fragment code = say(concat("int me = t, gap = ", narrows ? 1 : 2 * leaves, ';'));
    for (unsigned sweeps = 1 + grammar_.below(2); sweeps > 0; --sweeps, narrows = !narrows) {
      const std::string step = pick(
          {concat(right, " $o ", left, ';'), concat(left, " $o ", right, ';'), concat(left, " += ", right, " * $E;"),
           concat("const auto old = ", left, ";\n", left, " = ", right, ";\n", right, " $o old;")});
      Fragment round = branch("me < busy", say(step, {{array, true, ""}}));
      if (!narrows) round = say("gap >>= 1;") + round;
      const bool barrier_leads = !grammar_.one_in(3);
      Fragment sweep = loop(narrows ? concat("for (int busy = ", limit, "; busy > 0; busy >>= 1, gap *= 2)")
                                    : concat("for (int busy = 1; busy <= ", limit, "; busy *= 2)"),
                            round, barrier_leads);
      // There is at least one round, and the narrowest has one thread.
      sweep.has_barrier = true;
      for (Access& access : narrows ? sweep.last : sweep.first) access.rule = kFirstThread;
      code = code + sweep;
      if (grammar_.one_in(2)) {
        code = code + first_thread_writes(array);
      } else if (grammar_.one_in(3)) {
        code = code + sequence({Together::block, kDeepestNesting, false, place.in_helper}, 1);
      }
    }
    code.text = braced(code.text) + '\n';
    return code;
  }

  // Shuffles stay inside groups that are full, and no wider than the narrower warp.
  Fragment warp_call(const Place& /*place*/) {
    const unsigned widest = std::min(32u, 1u << std::countr_zero(threads_));
    const unsigned width = std::max(1u, widest >> grammar_.pick<unsigned>({0, 0, 1, 3}));
    grammar_['L'] = {concat(width)};
    if (grammar_.one_in(5)) {
      const std::string array = pick(arrays_);
      return say(concat(array, "[t] = $e;\n__syncwarp();\n$v $o ", array, "[t ^ $s % $L];\n__syncwarp();"),
                 {{array, true, "within a warp"}});
    }
    return say(pick({"$v $o __shfl($e, int($e % $L), $L);", "$v $o __shfl_up($e, $k, $L);",
                     "$v $o __shfl_down($e, $k, $L);", "wide $o __shfl_xor($w, $s % $L, $L);",
                     "for (int lanes = $L / 2; lanes > 0; lanes /= 2) v1 += __shfl_xor(v1, lanes, $L);",
                     "$v $o unsigned(__ballot($c) >> (__lane_id() & 32));", "$v $o __lane_id() % 32;"}));
  }

  // Who stays together beyond a decision.
  Together decider(const Place& place) {
    if (uses_warps_ && grammar_.one_in(3)) return std::min(place.together, Together::warp);
    return grammar_.one_in(2) ? place.together : Together::thread;
  }

  std::string value_for(Together together) {
    return grammar_.expand(together == Together::block ? "$u" : together == Together::warp ? "(t / 32 + one)" : "$e");
  }

  std::string condition_for(Together together) {
    if (together == Together::warp) return value_for(together) + " % 2 == 0";
    return grammar_.expand(together == Together::block ? "$b" : "$c");
  }

  // Paths that different threads take run at the same time.
  std::vector<Fragment> paths(const Place& place, unsigned count) {
    std::vector<Fragment> all;
    while (all.size() < count) {
      const Fragment path = nested(place);
      const auto races = [&](const Fragment& other) { return may_race(other, path); };
      if (place.together == Together::block || std::ranges::none_of(all, races)) all.push_back(path);
    }
    return all;
  }

  Fragment conditional(const Place& place) {
    --nestings_left_;
    Place inner = place.inside(decider(place));
    inner.in_loop &= inner.together == place.together;  // or a jump would part those that the loop keeps together
    std::vector<Fragment> both = paths(inner, 1 + grammar_.below(2));
    both.resize(2);
    return branch(condition_for(inner.together), both[0], both[1]);
  }

  Fragment choice(const Place& place) {
    --nestings_left_;
    Place inner = place.inside(decider(place));
    inner.in_loop = false;
    inner.depth = kDeepestNesting;
    const std::string value = value_for(inner.together);
    const std::string reduced = value + pick({" & 3", " & 7", " % 5"});
    return selection(reduced, paths(inner, 2 + grammar_.below(2)));
  }

  Fragment repetition(const Place& place) {
    --nestings_left_;
    Place inner = place.inside(decider(place));
    inner.in_loop = true;
    const std::string count = grammar_.one_in(3) ? concat(2 + grammar_.below(3)) : value_for(inner.together) + " % 4";
    Fragment body = nested(inner);
    while (inner.together != Together::block && may_race(body, body)) body = nested(inner);
    if (grammar_.one_in(2)) body = say(inner.together == Together::block ? "same += round;" : "$v += round;") + body;
    return loop(concat("for (unsigned round = 0, rounds = ", count, "; round < rounds; ++round)"), body,
                grammar_.one_in(2));
  }

  Fragment jump(const Place& place) {
    const std::string condition = condition_for(place.together);
    Fragment code = statement(concat("if (", condition, ") ", pick({"break;", "continue;"})));
    code.jumps = true;
    return code;
  }

  Fragment early_return(const Place& /*place*/) {
    const std::string condition =
        threads_return_ ? pick({"t >= $T - $s", "$e % 8 == 0", "t / 32 == one"}) : "blockIdx.x == 1 && $b";
    Fragment code = say(concat("if (", condition, ") { out[id] = ", kDigest, "; return; }"));
    // No later barrier orders what a thread did before it left. Clang moves such an access into the path that returns,
    // which an AMD GPU may run after the rest of the warp has gone on. So leaving races with every access before it.
    if (threads_return_) {
      for (const std::string& array : arrays_) code.first.push_back({array, true, ""});
    }
    return code;
  }

  Fragment helper_call(const Place& place) {
    --nestings_left_;
    Fragment code = nested({place.together, place.depth + 1, false, true});
    const std::string name = concat("helper_", helpers_++);
    const std::string attribute = pick({"", "__attribute__((noinline)) "});
    const std::string body = grammar_.expand(concat(kLocals, '\n', code.text, "return ", kDigest, ';'));
    declarations_ +=
        concat("static __device__ ", attribute, "unsigned ", name, kHelperParameters, ' ', braced(body), '\n');
    code.text = grammar_.expand(concat("v0 = ", name, kHelperArguments, ";\n"));
    return code;
  }

  std::uint64_t seed_;
  Grammar grammar_;
  unsigned threads_ = 0;
  bool uses_warps_ = false;
  bool threads_return_ = false;
  bool packed_ = false;
  std::vector<std::string> arrays_;
  std::string declarations_;
  unsigned helpers_ = 0;
  unsigned nestings_left_ = 4;  // keeps a kernel small, since compiling it is what a run costs
};

}  // namespace

Kernel generate(std::uint64_t seed) { return Generator(seed).kernel(); }

}  // namespace hfb::test::kernels
