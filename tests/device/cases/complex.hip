// hip_complex.h, hip_math_constants.h and library_types.h.
#include <hip/hip_complex.h>
#include <hip/hip_math_constants.h>
#include <hip/library_types.h>

#include <complex>

#include "tests/device/harness.h"

namespace hfb::device_test {

template <class Z>
struct ComplexResults {
  Z at[8];
};

#define COMPLEX_RESULTS(Z, f)                                                                               \
  on_device<ComplexResults<Z>>([](int i) {                                                                  \
    const Z a = make_##Z(i - 100, 3), b = make_##Z(-2, i % 7);                                              \
    return ComplexResults<Z>{{hipCadd##f(a, b), hipCsub##f(a, b), hipCmul##f(a, b), hipCdiv##f(a, b),       \
                              hipCfma##f(a, b, a), hipConj##f(a), make_##Z(hipCabs##f(a), hipCsqabs##f(a)), \
                              make_##Z(hipCimag##f(a), hipCreal##f(a))}};                                   \
  })

template <class Z>
void check_complex(const std::vector<ComplexResults<Z>>& results, double tolerance) {
  for (int i = 0; i < kThreads; ++i) {
    const std::complex<double> a(i - 100, 3), b(-2, i % 7);
    const std::complex<double> expected[] = {
        a + b, a - b, a * b, a / b, a * b + a, conj(a), {abs(a), norm(a)}, {a.imag(), a.real()}};
    for (int k = 0; k < 8; ++k) {
      CHECK(std::fabs(results[i].at[k].x - expected[k].real()) <= tolerance * (1 + std::fabs(expected[k].real())));
      CHECK(std::fabs(results[i].at[k].y - expected[k].imag()) <= tolerance * (1 + std::fabs(expected[k].imag())));
    }
  }
}

DEVICE_CASE(Complex, AgreesWithTheStandardLibrary) {
  check_complex(COMPLEX_RESULTS(hipFloatComplex, f), 1e-6);
  check_complex(COMPLEX_RESULTS(hipDoubleComplex, ), 1e-14);
  CHECK(hipComplexDoubleToFloat(hipComplexFloatToDouble(make_hipComplex(1, -2))) == float2(1, -2));
}

DEVICE_CASE(Constants, ReachKernels) {
  const auto values = on_device<double>([](int i) {
    const double all[] = {HIP_PI_F, HIP_INF_F, HIP_MIN_DENORM, HIP_LN2, HIP_TWO_TO_M126_F, HIP_R_16BF};
    return all[i % 6];
  });
  const double expected[] = {
      static_cast<float>(std::acos(-1.0)), INFINITY, std::ldexp(1.0, -1074), std::log(2.0), std::ldexp(1.0, -126), 14};
  check_each(values, [&](int i) { return expected[i % 6]; });
}

}  // namespace hfb::device_test
