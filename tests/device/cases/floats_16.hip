// hip_fp16.h, hip_bf16.h and hip_bfloat16.h.
#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>

#include "tests/device/small_floats.h"

namespace hfb::device_test {
namespace {

using Code = unsigned short;
using Bfloat = __hip_bfloat16;

template <class T>
using PairOf = std::conditional_t<std::is_same_v<T, half>, half2, __hip_bfloat162>;

template <class T>
const ReferenceFormat& reference() {
  static const auto format =
      std::is_same_v<T, half> ? ReferenceFormat(10, 15, 0x7c00, 0x8000) : ReferenceFormat(7, 127, 0x7f80, 0x8000);
  return format;
}

template <class T>
__host__ __device__ T number(Code code) {
  return __builtin_bit_cast(T, code);
}
template <class... T>
__host__ __device__ Row<Code, sizeof...(T)> codes(T... numbers) {
  return {{__builtin_bit_cast(Code, numbers)...}};
}

template <class T>
bool is_rounded(Code result, long double exact, int rounding = kNearest) {
  return same_number(reference<T>().value(result), reference<T>().rounded(exact, rounding));
}

#define EACH_ROUNDING(name, x) name##_rn(x), name##_rz(x), name##_ru(x), name##_rd(x)

// The columns are the four roundings, over and over.
template <class T, class In, class Function>
void check_roundings(const std::vector<In>& inputs, Function function, Place place = {}) {
  check_rows(
      inputs, function, [](In x, int column, Code result) { return is_rounded<T>(result, x, column % 4); }, place);
}

}  // namespace

DEVICE_CASE(Floats16, EveryValueWidens) {
  check_rows(
      every_value<Code>(),
      [](Code code) {
        return Row<float, 3>{{__half2float(__ushort_as_half(code)), __bfloat162float(__ushort_as_bfloat16(code)),
                              number<hip_bfloat16>(code)}};
      },
      [](Code code, int column, float result) {
        return same_number(result, (column == 0 ? reference<half>() : reference<Bfloat>()).value(code));
      });
}

DEVICE_CASE(Floats16, FloatsRoundToHalfAtEveryBoundary) {
  check_roundings<half>(rounding_boundaries<float>(reference<half>()),
                        [](float x) { return codes(EACH_ROUNDING(__float2half, x)); });
}

DEVICE_CASE(Floats16, FloatsRoundToBfloatAtEveryBoundary) {
  check_roundings<Bfloat>(rounding_boundaries<float>(reference<Bfloat>()), [](float x) {
    return codes(EACH_ROUNDING(__float2bfloat16, x), hip_bfloat16(x), hip_bfloat16(x, hip_bfloat16::truncate));
  });
}

DEVICE_CASE(Floats16, DoublesRoundOnlyOnce) {
  check_roundings<half>(rounding_boundaries<double>(reference<half>()), [](double x) { return codes(half(x)); });
  check_roundings<Bfloat>(rounding_boundaries<double>(reference<Bfloat>()),
                          [](double x) { return codes(__double2bfloat16(x)); });
}

DEVICE_CASE(Floats16, IntegersRoundAsNamed) {
  check_roundings<half>(every_value<short>(), [](short x) { return codes(EACH_ROUNDING(__short2half, x), half(x)); });
  std::vector<long long> wide = {0, LLONG_MIN, LLONG_MAX};
  for (int shift = 0; shift < 55; ++shift) {
    for (const long long tie : {257, 259, 511, -257, -259, -511}) {
      for (const int beside : {-1, 0, 1}) wide.push_back(tie * (1ll << shift) + beside);
    }
  }
  check_roundings<half>(wide, [](long long x) { return codes(EACH_ROUNDING(__ll2half, x)); });
  check_roundings<Bfloat>(wide, [](long long x) { return codes(EACH_ROUNDING(__ll2bfloat16, x), Bfloat(x)); });
  check_roundings<Bfloat>(std::vector<unsigned long long>(wide.begin(), wide.end()),
                          [](unsigned long long x) { return codes(EACH_ROUNDING(__ull2bfloat16, x)); });
}

DEVICE_CASE(Floats16, EveryValueRoundsToAnIntegerInRange) {
  check_rows(
      every_value<Code>(),
      [](Code code) {
        return Row<long long, 8>{
            {EACH_ROUNDING(__half2short, number<half>(code)), EACH_ROUNDING(__bfloat162uint, number<Bfloat>(code))}};
      },
      [](Code code, int column, long long result) {
        const double x = (column < 4 ? reference<half>() : reference<Bfloat>()).value(code);
        const double whole[] = {std::nearbyint(x), std::trunc(x), std::ceil(x), std::floor(x)};
        if (std::isnan(x)) return result == 0;
        return static_cast<double>(result) == (column < 4 ? std::clamp(whole[column], -32768.0, 32767.0)
                                                          : std::clamp(whole[column - 4], 0.0, 4294967295.0));
      });
}

namespace {

using Operands = Row<Code, 3>;

template <class T>
std::vector<Operands> operands() {
  const auto code = [](double x) { return static_cast<Code>(reference<T>().code_of(x)); };
  const auto infinity = static_cast<Code>(reference<T>().count());
  const Code special[] = {0, 0x8000, 1, code(1), code(-1), code(reference<T>().largest()), infinity, 0x7fff};
  std::vector<Operands> all;
  for (const Code a : special) {
    for (const Code b : special) {
      for (const Code c : special) all.push_back({{a, b, c}});
    }
  }
  // Half of these products are ties, which only the tiny addend decides.
  for (int i = 0; i < 64; ++i)
    all.push_back({{code(96), static_cast<Code>(code(1) + i / 2), i % 2 ? Code{1} : Code{0x8001}}});
  unsigned state = 1;
  const auto next = [&] { return static_cast<Code>((state = state * 1664525 + 1013904223) >> 16); };
  for (int i = 0; i < 2048; ++i) all.push_back({{next(), next(), next()}});
  return all;
}

// An addend that is too small to change the sum can still decide a tie, so it is made larger.
long double sum_for_rounding(long double a, long double b) {
  if (a * a < b * b) std::swap(a, b);
  if (b == 0 || a + b != a || !__builtin_isfinite(a)) return a + b;
  return a + ((a < 0) == (b < 0) ? a : -a) / (1ll << 60);
}

template <class T>
void check_arithmetic() {
  check_rows(
      operands<T>(),
      [](Operands in) {
        const T a = number<T>(in.at[0]), b = number<T>(in.at[1]), c = number<T>(in.at[2]);
        const PairOf<T> p(a, c), q(b, a), r(c, b), sum = p + q, fused = __hfma2(p, q, r);
        T stepped = a;
        stepped++;
        return codes(a + b, __hsub_rn(a, b), a * b, a / b, __hfma(a, b, c), sum.x, sum.y, fused.x, fused.y,
                     __hmul2(p, q).y, __h2div(p, q).y, (-p).y, __habs2(p).y, stepped, __hmul_sat(a, b));
      },
      [](Operands in, int column, Code result) {
        const long double a = reference<T>().value(in.at[0]), b = reference<T>().value(in.at[1]),
                          c = reference<T>().value(in.at[2]), fused = sum_for_rounding(a * b, c);
        const long double clamped = reference<T>().rounded(a * b) < 0 ? 0 : a * b > 1 ? 1 : a * b;
        const long double exact[] = {a + b,
                                     a - b,
                                     a * b,
                                     a / b,
                                     fused,
                                     a + b,
                                     c + a,
                                     fused,
                                     sum_for_rounding(c * a, b),
                                     c * a,
                                     c / a,
                                     -c,
                                     __builtin_signbit(c) ? -c : c,
                                     a + 1,
                                     clamped};
        return is_rounded<T>(result, exact[column]);
      });
}

template <class T>
void check_comparisons() {
  check_rows(
      operands<T>(),
      [](Operands in) {
        const T a = number<T>(in.at[0]), b = number<T>(in.at[1]), c = number<T>(in.at[2]);
        const PairOf<T> p(a, b), q(b, c);
        return Row<float, 16>{{1.0f * (a == b), 1.0f * (a != b), 1.0f * (a <= b), 1.0f * __hgt(a, b),
                               1.0f * __hequ(a, b), 1.0f * __hltu(a, b), 1.0f * (p < q), 1.0f * (p != q),
                               1.0f * __hbgeu2(p, q), __low2float(__hge2(p, q)), __high2float(__hgt2(p, q)),
                               __high2float(__hisnan2(p)), 1.0f * __hisinf(a), __hmax(a, b), __hmin2(p, q).y,
                               __hmin_nan(a, b)}};
      },
      [](Operands in, int column, float result) {
        const double a = reference<T>().value(in.at[0]), b = reference<T>().value(in.at[1]),
                     c = reference<T>().value(in.at[2]);
        const bool unordered = std::isnan(a) || std::isnan(b);
        const bool truths[] = {a == b,
                               a != b,
                               a <= b,
                               a > b,
                               unordered || a == b,
                               unordered || a < b,
                               a < b && b < c,
                               a != b || b != c,
                               !(a < b || b < c),
                               a >= b,
                               b > c,
                               std::isnan(b),
                               std::isinf(a)};
        const double extremes[] = {std::fmax(a, b), std::fmin(b, c), unordered ? NAN : std::fmin(a, b)};
        const double expected = column < 13 ? truths[column] : extremes[column - 13];
        return std::isnan(expected) ? std::isnan(result) : result == expected;
      });
}

// One function serves both types, so each takes a share.
DEVICE_CASE(Floats16, MathsIsWithinOneStep) {
  const auto argument = [](int i) { return static_cast<float>(i + 1) / 64; };
  const auto rows = on_device<Row<Code, 15>>([=] __device__(int i) {
    const half h = argument(i);
    const Bfloat b = argument(i);
    return codes(htrunc(h), hceil(h), hrint(h), hsin(h), hexp(h), hexp10(h), hlog(h), hrsqrt(h), h2rcp(half2(1, h)).y,
                 hfloor(b), hcos(b), hexp2(b), hlog2(b), hlog10(b), h2sqrt(__hip_bfloat162(b, 1)).x);
  });
  for (int i = 0; i < kThreads; ++i) {
    const double x = argument(i);
    const double exact[] = {trunc(x), ceil(x),  rint(x), sin(x),  exp(x),  pow(10, x), log(x), 1 / sqrt(x),
                            1 / x,    floor(x), cos(x),  exp2(x), log2(x), log10(x),   sqrt(x)};
    for (int column = 0; column < 15; ++column) {
      const ReferenceFormat& format = column < 9 ? reference<half>() : reference<Bfloat>();
      const double result = format.value(rows[i].at[column]);
      CHECK(result >= format.rounded(exact[column], kDown) && result <= format.rounded(exact[column], kUp));
    }
  }
}

template <class T>
__global__ void add_and_shuffle(PairOf<T>* sums, T* before, PairOf<T>* shuffled) {
  const int i = global_index();
  before[i] = atomicAdd(&sums[0].y, T(1));
  if (i % 2) unsafeAtomicAdd(&sums[1].x, T(2));
  atomicAdd(&sums[2], PairOf<T>(1, -1));
  shuffled[i] = __shfl_xor(PairOf<T>(i, __shfl_xor(T(-i), 2)), 1);
}

template <class T>
void check_atomics_and_shuffles() {
  const Buffer<PairOf<T>> sums(3, [](int) { return PairOf<T>(-0.0f, -0.0f); }), shuffled(kThreads);
  const Buffer<T> before(kThreads);
  add_and_shuffle<T><<<kBlocks, kBlockSize>>>(sums, before, shuffled);
  const auto totals = sums.read(), pairs = shuffled.read();
  CHECK(totals[0].y == T(kThreads) && totals[1].x == T(kThreads) && totals[2] == PairOf<T>(kThreads, -kThreads));
  CHECK(codes(totals[0].x).at[0] == 0x8000 && codes(totals[1].y).at[0] == 0x8000);
  std::vector<int> seen;
  for (const T old : before.read()) seen.push_back(old);
  std::sort(seen.begin(), seen.end());
  check_each(seen, ramp);
  for (int i = 0; i < kThreads; ++i) CHECK(pairs[i] == PairOf<T>(i ^ 1, -(i ^ 3)));
}

}  // namespace

DEVICE_CASE(Floats16, ArithmeticIsCorrectlyRounded) {
  check_arithmetic<half>();
  check_arithmetic<Bfloat>();
}

DEVICE_CASE(Floats16, ComparisonsKnowNans) {
  check_comparisons<half>();
  check_comparisons<Bfloat>();
}

DEVICE_CASE(Floats16, AtomicsSpareTheNeighbourAndShufflesMovePairs) {
  check_atomics_and_shuffles<half>();
  check_atomics_and_shuffles<Bfloat>();
}

DEVICE_CASE(Floats16, PairsKeepTheirOrder) {
  check_rows(
      std::vector<float>{1},
      [](float one) {
        const half2 p = __floats2half2_rn(one, 2), q = __half2_raw(__float22half2_rn({3, 4 * one}));
        const auto digits = [](half2 pair) { return 10 * __half22float2(pair).x + __half22float2(pair).y; };
        hip_bfloat16 older(one);
        older += hip_bfloat16(4) * older;
        return Row<float, 10>{{digits(__ldg(&p)), digits(__lowhigh2highlow(p)), digits(__lows2half2(p, q)),
                               digits(__highs2half2(p, q)), digits(__low2half2(q)), digits(__high2half2(q)),
                               digits(make_half2(__high2half(q), __low2half(p))), digits(__half2half2(__half_raw{5})),
                               amd_mixed_dot(p, q, 100, false), --older}};
      },
      [](float, int column, float result) {
        const float expected[] = {12, 21, 13, 24, 33, 44, 41, 55, 111, 4};
        return result == expected[column];
      });
}

}  // namespace hfb::device_test
