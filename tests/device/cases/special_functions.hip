// The maths beyond <cmath>, over its whole range, against the host's long double functions.
#include <algorithm>
#include <cmath>
#include <limits>

#include "tests/device/harness.h"

namespace hfb::device_test {
namespace {

using Real = long double;

// By bisection, for a function that rises.
template <class Function>
Real solve(Function function, Real y) {
  if (!(y > function(-INFINITY) && y < function(INFINITY))) {
    return y == function(-INFINITY) ? -INFINITY : y == function(INFINITY) ? INFINITY : NAN;
  }
  if (function(0) == y) return 0;
  const Real sign = y > function(0) ? 1 : -1;
  Real low = ldexpl(1, -1100), high = 50;
  for (int i = 0; i < 80; ++i) {
    const Real middle = sqrtl(low * high);
    (sign * function(sign * middle) < sign * y ? low : high) = middle;
  }
  return sign * low;
}

Real normal(Real x) { return erfcl(-x / sqrtl(2)) / 2; }
Real inverse_erfc(Real y) {
  return y < 0.5L ? -solve([](Real x) { return erfcl(-x); }, y) : y > 1.5L ? -inverse_erfc(2 - y) : solve(erfl, 1 - y);
}
Real inverse_erf(Real y) { return fabsl(y) < 0.5L ? solve(erfl, y) : copysignl(inverse_erfc(1 - fabsl(y)), y); }
Real scaled_erfc(Real x) {
  if (x < 10) return expl(x * x) * erfcl(x);
  Real fraction = x;
  for (int k = 40; k > 0; --k) fraction = x + k / 2.0L / fraction;
  return 1 / sqrtl(M_PIl) / fraction;
}
Real modified_bessel(int order, Real x) {
  Real term = order == 0 ? 1 : x / 2, sum = term;
  for (int k = 1; k < 1000; ++k) sum += term *= x * x / (4 * k * (k + order));
  return sum;
}
Real length(Real x, Real y, Real z = 0, Real w = 0) { return hypotl(hypotl(x, y), hypotl(z, w)); }

// The error is measured against the result, or against this if it is larger: the height of a function that oscillates.
Real wave(int order, Real x) { return fabsl(x) > order + 0.5L ? 1 / sqrtl(fabsl(x)) : 0; }

// X(function, its arguments, the same on the host, least scale of the error)
#define SPECIAL_ROWS(X)                                  \
  X(rcbrt, (x), 1 / cbrtl(x), 0)                         \
  X(erfinv, (x), inverse_erf(x), 0)                      \
  X(erfcinv, (x), inverse_erfc(x), 0)                    \
  X(erfcx, (x), scaled_erfc(x), 0)                       \
  X(normcdf, (x), normal(x), 0)                          \
  X(normcdfinv, (x), -sqrtl(2) * inverse_erfc(2 * x), 0) \
  X(j0, (x), j0l(x), wave(0, x))                         \
  X(j1, (x), j1l(x), wave(1, x))                         \
  X(y0, (x), y0l(x), wave(0, x))                         \
  X(y1, (x), y1l(x), wave(1, x))                         \
  X(jn, (n, x), jnl(n, x), wave(abs(n), x))              \
  X(yn, (n, x), ynl(n, x), wave(abs(n), x))              \
  X(cyl_bessel_i0, (x), modified_bessel(0, x), 0)        \
  X(cyl_bessel_i1, (x), modified_bessel(1, x), 0)        \
  X(rhypot, (x, x / 2), 1 / length(x, x / 2), 0)         \
  X(norm3d, (x, x, 1), length(x, x, 1), 0)               \
  X(rnorm3d, (x, x, 1), 1 / length(x, x, 1), 0)          \
  X(norm4d, (x, 0, x, x), length(x, 0, x, x), 0)         \
  X(rnorm4d, (x, 2, 3, x), 1 / length(x, 2, 3, x), 0)    \
  X(norm, (2, pair), length(x, x), 0)                    \
  X(rnorm, (2, pair), 1 / length(x, x), 0)               \
  X(powi, (x, n), powl(x, n), 0)

#define COUNT(...) +1
constexpr int kSpecialRows = 0 SPECIAL_ROWS(COUNT);

__host__ __device__ int order_of(int sample) { return sample % 13 - 3; }

template <class T>
__global__ void compute_special(const T* samples, T* out) {
  const T x = samples[global_index()], pair[] = {x, x};
  const int n = order_of(global_index());
  out += global_index() * kSpecialRows;
#define AS_FLOAT(name, arguments, host, scale) *out++ = name##f arguments;
#define AS_DOUBLE(name, arguments, host, scale) *out++ = name arguments;
  if constexpr (sizeof(T) == sizeof(float)) {
    SPECIAL_ROWS(AS_FLOAT)
  } else {
    SPECIAL_ROWS(AS_DOUBLE)
  }
}

template <class T>
T special_sample(int i) {
  using Limits = std::numeric_limits<T>;
  const T edges[] = {0,
                     1,
                     -1,
                     2,
                     0.5,
                     INFINITY,
                     -INFINITY,
                     NAN,
                     1 - Limits::epsilon(),
                     2 - Limits::epsilon(),
                     4 * Limits::min(),
                     Limits::max() / 8,
                     1e-20,
                     2e-10,
                     2e-5,
                     1e-3,
                     90,
                     712,
                     12345};
  if (i < static_cast<int>(std::size(edges))) return edges[i];
  return static_cast<T>(i % 2 ? (i - 50) / 39.3 : (i - 70) * 0.617);
}

template <class T>
void check_close(T actual, Real expected, Real scale, const char* name, int sample) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(expected) ? std::isnan(actual) : actual == static_cast<T>(expected)) return;
  const Real tolerance = 16 * Limits::epsilon() * std::max({fabsl(expected), scale, Real{Limits::min()}});
  if (std::isfinite(expected) && fabsl(actual - expected) <= tolerance) return;
  char text[200];
  std::snprintf(text, sizeof text, "%s is %.17g, not %.17Lg, for x = %.17g and n = %d", name, actual, expected,
                special_sample<T>(sample), order_of(sample));
  fail(text);
}

template <class T>
void check_special() {
  const Buffer<T> samples(kBlockSize, special_sample<T>), out(kBlockSize * kSpecialRows);
  compute_special<<<1, kBlockSize>>>(samples.data(), out.data());
  const std::vector<T> results = out.read();
  const T* result = results.data();
  for (int i = 0; i < kBlockSize; ++i) {
    const Real x = special_sample<T>(i);
    const int n = order_of(i);
#define COMPARE(name, arguments, host, scale) check_close(*result++, host, scale, #name, i);
    SPECIAL_ROWS(COMPARE)
  }
}

}  // namespace

DEVICE_CASE(SpecialFunctions, SinglePrecisionIsAccurate) { check_special<float>(); }
DEVICE_CASE(SpecialFunctions, DoublePrecisionIsAccurate) { check_special<double>(); }

DEVICE_CASE(SpecialFunctions, SincospiIsExactAtQuarterTurns) {
  const auto results = on_device<double>([] __device__(int i) {
    float sine, cosine;
    double wide_sine, wide_cosine;
    sincospif(static_cast<float>(i) / 2, &sine, &cosine);
    sincospi(i / 2.0, &wide_sine, &wide_cosine);
    return sine + 2 * cosine + 10 * wide_sine + 20 * wide_cosine;
  });
  check_each(results, [](int i) { return (i % 2 ? 11 : 22) * (i % 4 < 2 ? 1 : -1); });
}

// The product is 2049, midway between two halves. A sum in float would lose the term that breaks the tie.
DEVICE_CASE(SpecialFunctions, HalvesAreRoundedOnce) {
  const auto results = on_device<float>([] __device__(int i) {
    const auto three = static_cast<_Float16>(3 + i / kThreads);
    const auto result = i % 2 ? pow(three, 4) : fma(three, _Float16{683}, _Float16{0x1p-14});
    static_assert(sizeof result == 2);
    return static_cast<float>(result);
  });
  check_each(results, [](int i) { return i % 2 ? 81 : 2050; });
}

}  // namespace hfb::device_test
