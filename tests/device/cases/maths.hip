// The maths functions, against the host's long double ones.
#include <cmath>
#include <limits>

#include "tests/device/harness.h"

namespace hfb::device_test {

// X(on the device, on the host), of x in (0, 1) and y in (1, 9).
#define SAME(X, call) X(std::call, std::call)
// clang-format off
#define MATHS_ROWS(X) \
  SAME(X, fabs(-x)) SAME(X, floor(-y)) SAME(X, ceil(y)) SAME(X, trunc(-y)) SAME(X, rint(y)) SAME(X, nearbyint(y)) \
  SAME(X, round(y)) SAME(X, fmin(x, y)) SAME(X, fmax(x, y)) SAME(X, copysign(x, -y)) SAME(X, fma(x, y, x)) \
  SAME(X, sqrt(y)) SAME(X, cbrt(y)) SAME(X, exp(y)) SAME(X, exp2(y)) SAME(X, expm1(x)) SAME(X, log(y)) \
  SAME(X, log2(y)) SAME(X, log10(y)) SAME(X, log1p(x)) SAME(X, logb(y)) SAME(X, sin(y * 1024)) SAME(X, cos(y)) \
  SAME(X, tan(x)) SAME(X, asin(x)) SAME(X, acos(x)) SAME(X, atan(y)) SAME(X, sinh(y)) SAME(X, cosh(y)) \
  SAME(X, tanh(x)) SAME(X, asinh(y)) SAME(X, acosh(y)) SAME(X, atanh(x)) SAME(X, erf(x)) SAME(X, erfc(x)) \
  SAME(X, lgamma(y + 2)) SAME(X, tgamma(y)) SAME(X, pow(y, x)) SAME(X, pow(y, 3)) SAME(X, atan2(x, y)) \
  SAME(X, hypot(x, y)) SAME(X, fmod(y, x)) SAME(X, remainder(y, x)) SAME(X, fdim(y, x)) SAME(X, lrint(y)) \
  SAME(X, llrint(y)) SAME(X, lround(-y)) SAME(X, llround(y)) SAME(X, ilogb(x)) SAME(X, ldexp(x, 5)) \
  SAME(X, scalbn(y, -2)) SAME(X, isnan(std::log(-x))) SAME(X, isinf(y / (x - x))) SAME(X, isfinite(x)) \
  SAME(X, signbit(-x)) SAME(X, sqrt(static_cast<int>(y))) SAME(X, frexp(y, &n)) X(n, n) \
  SAME(X, modf(-y, &z)) X(z, z) SAME(X, remquo(y, -x, &n)) X(n % 8, n % 8) \
  X(std::nextafter(x, y) > x, true) X(rsqrt(y), 1 / std::sqrt(y)) X(exp10(x), std::pow(10, x)) \
  X(sinpi(x / 2), std::sin(x / 2 * M_PIl)) X(cospi(x / 4), std::cos(x / 4 * M_PIl)) \
  SAME(X, scalbln(y, 3L)) SAME(X, scalbln(y, -(1L << 32))) SAME(X, isnan(std::nanf(""))) X(fdividef(x, 4), x / 4)
// clang-format on

#define COUNT(device, host) +1
constexpr int kRows = 0 MATHS_ROWS(COUNT);
constexpr int kSamples = 16;

// Exact in single precision.
__host__ __device__ float sample_x(int i) { return static_cast<float>(2 * i + 1) / 32; }
__host__ __device__ float sample_y(int i) { return 1.25f + static_cast<float>(i) * 0.46875f; }

template <class T>
__global__ void compute_maths(T* out) {
  const T x = sample_x(global_index()), y = sample_y(global_index());
  T z = 0;
  int n = 0;
  out += global_index() * kRows;
#define COMPUTE(device, host) *out++ = static_cast<T>(device);
  MATHS_ROWS(COMPUTE)
}

static void check_near(long double actual, long double expected, long double tolerance, const std::string& what) {
  if (std::fabs(actual - expected) <= tolerance * std::fabs(expected)) return;
  char text[100];
  std::snprintf(text, sizeof text, " is %.17Lg, not %.17Lg", actual, expected);
  fail(what + text);
}

template <class T>
void check_maths() {
  constexpr long double kTolerance = 16 * std::numeric_limits<T>::epsilon();  // the loosest that OpenCL allows
  const Buffer<T> out(kSamples * kRows);
  compute_maths<<<1, kSamples>>>(out.data());
  const std::vector<T> results = out.read();
  for (int i = 0; i < kSamples; ++i) {
    const long double x = sample_x(i), y = sample_y(i);
    long double z = 0;
    int n = 0;
    const T* result = &results[i * kRows];
#define COMPARE(device, host) check_near(*result++, host, kTolerance, #device " of sample " + std::to_string(i));
    MATHS_ROWS(COMPARE)
  }
}

DEVICE_CASE(Maths, SinglePrecisionIsAccurate) { check_maths<float>(); }
DEVICE_CASE(Maths, DoublePrecisionIsAccurate) { check_maths<double>(); }

DEVICE_CASE(Maths, DivisionAndSquareRootAreCorrectlyRounded) {
  const auto operand = [] __host__ __device__(int i) { return static_cast<float>(3 + 7 * i); };
  check_each(
      on_device<float>([=] __device__(int i) { return i % 2 ? operand(i + 40) / operand(i) : sqrtf(operand(i)); }),
      [=](int i) { return i % 2 ? operand(i + 40) / operand(i) : std::sqrt(operand(i)); });
}

DEVICE_CASE(Maths, FastAndSuffixedFormsAreClose) {
  const auto results = on_device<float>([] __device__(int i) {
    const float x = sample_x(i % kSamples);
    float sine, cosine, fast_sine, fast_cosine;
    sincosf(x, &sine, &cosine);
    __sincosf(x, &fast_sine, &fast_cosine);
    return sine + 2 * cosine + 3 * fast_sine + 4 * fast_cosine + __tanf(x) + __expf(x) + __exp10f(x) - __logf(x) -
           __log2f(x) - __log10f(x) + __powf(x, 3) + __fdividef(x, 4) + __saturatef(4 * x - 1) + sqrtf(x);
  });
  for (int i = 0; i < kSamples; ++i) {
    const double x = sample_x(i);
    const double expected = 4 * sin(x) + 6 * cos(x) + tan(x) + exp(x) + pow(10, x) - log(x) - log2(x) - log10(x) +
                            x * x * x + x / 4 + fmin(fmax(4 * x - 1, 0), 1) + sqrt(x);
    check_near(results[i], expected, 1e-4, "the sum for sample " + std::to_string(i));
  }
}

template <class T>
void check_classes() {
  using Limits = std::numeric_limits<T>;
  const T samples[] = {0, Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity(), Limits::quiet_NaN()};
  const auto sample = [&](int i) { return i % 12 < 6 ? samples[i % 6] : -samples[i % 6]; };
  const Buffer<T> numbers(kThreads, sample);
  const auto classes = [] __host__ __device__(T x) {
    return __builtin_isfinite(x) + 2 * __builtin_isnormal(x) + 4 * __builtin_isnan(x) + 8 * (__builtin_isinf(x) != 0);
  };
  check_each(on_device<int>([classes, in = numbers.data()] __device__(int i) { return classes(in[i]); }),
             [&](int i) { return classes(sample(i)); });
}

DEVICE_CASE(Maths, EveryClassOfNumberIsToldApart) {
  check_classes<float>();
  check_classes<double>();
}

}  // namespace hfb::device_test
