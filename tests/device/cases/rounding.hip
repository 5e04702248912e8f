// Arithmetic and conversions with a named rounding, bit for bit against the host's under fesetround.
#include <cfenv>
#include <cmath>
#include <limits>
#include <random>

#include "tests/device/harness.h"

namespace hfb::device_test {
namespace {

template <class T>
struct Operands {
  T x, y, z;
  long long n;
  double wide;
};

// X(the float form, the double form, their arguments, the same on the host)
#define ARITHMETIC_ROWS(X)                       \
  X(__fadd, __dadd, (x, z), x + z)               \
  X(__fsub, __dsub, (x, y), x - y)               \
  X(__fmul, __dmul, (x, y), x* y)                \
  X(__fdiv, __ddiv, (x, y), x / y)               \
  X(__frcp, __drcp, (x), 1 / x)                  \
  X(__fsqrt, __dsqrt, (x), std::sqrt(x))         \
  X(__fmaf, __fma, (x, y, z), std::fma(x, y, z)) \
  X(__ll2float, __ll2double, (n), n)             \
  X(__ull2float, __ull2double, (n), n ? static_cast<T>(n + 0ULL) : 0) /* clang makes -0 of 0 when rounding down */
#define FLOAT_ROWS(X)                              \
  X(__int2float, , (n), static_cast<int>(n))       \
  X(__uint2float, , (n), static_cast<unsigned>(n)) \
  X(__double2float, , (wide), wide)

constexpr int kModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
constexpr int kResults = 12 * 4;  // room for each row in each mode

#define IN_EACH_MODE(name, arguments)                                                       \
  *out++ = name##_rn arguments, *out++ = name##_rz arguments, *out++ = name##_ru arguments, \
  *out++ = name##_rd arguments;
#define AS_FLOAT(narrow, wide, arguments, host) IN_EACH_MODE(narrow, arguments)
#define AS_DOUBLE(narrow, wide, arguments, host) IN_EACH_MODE(wide, arguments)

template <class T>
__global__ void round_each_way(const Operands<T>* operands, T* out) {
  const auto [x, y, z, n, wide] = operands[global_index()];
  out += global_index() * kResults;
  if constexpr (sizeof(T) == sizeof(float)) {
    ARITHMETIC_ROWS(AS_FLOAT) FLOAT_ROWS(AS_FLOAT)
  } else {
    ARITHMETIC_ROWS(AS_DOUBLE)
  }
}

// Every triple of the edge values, and then random ones: of any size, near 1, and with a sum that nearly cancels.
template <class T>
std::vector<Operands<T>> make_operands() {
  using Limits = std::numeric_limits<T>;
  const T edges[] = {0,
                     -T(0),
                     1,
                     -1,
                     3,
                     Limits::denorm_min(),
                     -Limits::min(),
                     Limits::max(),
                     -Limits::max(),
                     Limits::infinity(),
                     Limits::quiet_NaN()};
  const long long integers[] = {0, -1, INT_MAX, INT_MIN, LLONG_MAX, LLONG_MIN};
  std::mt19937_64 random;
  const auto integer = [&] { return static_cast<long long>(random()) >> random() % 48; };
  const auto real = [&](int range) {
    return std::ldexp(static_cast<T>(integer() | 1LL << 62), static_cast<int>(random() % (2 * range)) - range - 62) *
           (random() % 2 ? 1 : -1);
  };
  std::vector<Operands<T>> all;
  for (const T x : edges) {
    for (const T y : edges) {
      for (const T z : edges) all.push_back({x, y, z, integers[all.size() % 6], static_cast<double>(x) * y});
    }
  }
  while (all.size() < 32 * kBlockSize) {
    const int range = all.size() % 2 ? Limits::max_exponent + 20 : 30;
    const T x = real(range), y = real(range);
    all.push_back({x, y, all.size() % 3 ? real(range) : -x * y, integer(), static_cast<double>(x) * y});
  }
  return all;
}

template <class T>
void check_bits(T actual, T expected, const char* name, int mode, const Operands<T>& in) {
  if (std::isnan(expected) ? std::isnan(actual) : actual == expected && std::signbit(actual) == std::signbit(expected))
    return;
  char text[300];
  std::snprintf(text, sizeof text, "%s in mode %#x is %a, not %a, for %a, %a, %a, %lld, %a", name, mode, actual,
                expected, in.x, in.y, in.z, in.n, in.wide);
  fail(text);
}

template <class T>
void check_roundings() {
  const std::vector<Operands<T>> all = make_operands<T>();
  const Buffer<Operands<T>> operands(all.size(), [&](int i) { return all[i]; });
  const Buffer<T> out(all.size() * kResults);
  round_each_way<<<all.size() / kBlockSize, kBlockSize>>>(operands.data(), out.data());
  const std::vector<T> results = out.read();
  for (size_t i = 0; i < all.size(); ++i) {
    // Being volatile keeps each operation between the changes of mode.
    const volatile T x = all[i].x, y = all[i].y, z = all[i].z;
    const volatile long long n = all[i].n;
    [[maybe_unused]] const volatile double wide = all[i].wide;
    const T* result = &results[i * kResults];
#define COMPARE(narrow, wide, arguments, host)               \
  for (const int mode : kModes) {                            \
    std::fesetround(mode);                                   \
    const volatile T expected = static_cast<T>(host);        \
    std::fesetround(FE_TONEAREST);                           \
    check_bits<T>(*result++, expected, #host, mode, all[i]); \
  }
    ARITHMETIC_ROWS(COMPARE)
    if constexpr (sizeof(T) == sizeof(float)) {
      FLOAT_ROWS(COMPARE)
    }
  }
}

}  // namespace

DEVICE_CASE(Rounding, FloatsMatchTheHostInEveryMode) { check_roundings<float>(); }
DEVICE_CASE(Rounding, DoublesMatchTheHostInEveryMode) { check_roundings<double>(); }

// The square is 1 + 2^-12 + 2^-26, and only a fused operation sees the last term.
DEVICE_CASE(Rounding, NearestIsNeverFused) {
  const auto results = on_device<float>([] __device__(int i) {
    const float x = 1 + 0x1p-13f * static_cast<float>(i / 4 + 1), square = 1 + 0x1p-12f;
    if (i == 0) return __fmul_rn(x, x) - square;
    return i == 1 ? __fadd_rn(x * x, -square) : i == 2 ? __fsub_rn(square, x * x) : __fmaf_rn(x, x, -square);
  });
  check_each(std::vector(results.begin(), results.begin() + 4), [](int i) { return i == 3 ? 0x1p-26f : 0; });
}

DEVICE_CASE(Rounding, ReciprocalRootIsTheNearest) {
  const auto operand = [] __host__ __device__(int i) {
    return i == 0 ? 0 : i == 1 ? INFINITY : i == 2 ? 1 - 0x1p-23f : __builtin_bit_cast(float, i * 0x7f1235);
  };
  check_each(on_device<float>([=] __device__(int i) { return __frsqrt_rn(operand(i)); }),
             [=](int i) { return 1 / std::sqrt(static_cast<long double>(operand(i))); });
}

}  // namespace hfb::device_test
