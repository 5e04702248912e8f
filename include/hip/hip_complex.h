/* Complex numbers, for C, C++ and kernels. As with AMD's, division and magnitude do not guard against overflow. */
#ifndef HIP_HIP_COMPLEX_H
#define HIP_HIP_COMPLEX_H

#include <math.h>

#include "detail/keywords.h"
#include "hip_vector_types.h"
#ifdef __HIP__
#include "hip_runtime.h"
#endif

#ifdef __cplusplus
typedef float2 hipFloatComplex;
typedef double2 hipDoubleComplex;
#else
typedef struct __align__(8) {
  float x, y;
} hipFloatComplex;
typedef struct __align__(16) {
  double x, y;
} hipDoubleComplex;
#endif
typedef hipFloatComplex hipComplex;

#define __HFB_COMPLEX_CALL static __host__ __device__ __forceinline__

#define __HFB_COMPLEX_CALLS(Z, T, f)                                                               \
  __HFB_COMPLEX_CALL Z make_##Z(T __re, T __im) {                                                  \
    const Z __z = {__re, __im};                                                                    \
    return __z;                                                                                    \
  }                                                                                                \
  __HFB_COMPLEX_CALL T hipCreal##f(Z __z) { return __z.x; }                                        \
  __HFB_COMPLEX_CALL T hipCimag##f(Z __z) { return __z.y; }                                        \
  __HFB_COMPLEX_CALL T hipCsqabs##f(Z __z) { return __z.x * __z.x + __z.y * __z.y; }               \
  __HFB_COMPLEX_CALL T hipCabs##f(Z __z) { return sqrt##f(hipCsqabs##f(__z)); }                    \
  __HFB_COMPLEX_CALL Z hipConj##f(Z __z) { return make_##Z(__z.x, -__z.y); }                       \
  __HFB_COMPLEX_CALL Z hipCadd##f(Z __a, Z __b) { return make_##Z(__a.x + __b.x, __a.y + __b.y); } \
  __HFB_COMPLEX_CALL Z hipCsub##f(Z __a, Z __b) { return make_##Z(__a.x - __b.x, __a.y - __b.y); } \
  __HFB_COMPLEX_CALL Z hipCmul##f(Z __a, Z __b) {                                                  \
    return make_##Z(__a.x * __b.x - __a.y * __b.y, __a.y * __b.x + __a.x * __b.y);                 \
  }                                                                                                \
  __HFB_COMPLEX_CALL Z hipCdiv##f(Z __a, Z __b) {                                                  \
    const Z __scaled = hipCmul##f(__a, hipConj##f(__b));                                           \
    return make_##Z(__scaled.x / hipCsqabs##f(__b), __scaled.y / hipCsqabs##f(__b));               \
  }                                                                                                \
  __HFB_COMPLEX_CALL Z hipCfma##f(Z __a, Z __b, Z __c) {                                           \
    return make_##Z(__c.x + __a.x * __b.x - __a.y * __b.y, __c.y + __a.y * __b.x + __a.x * __b.y); \
  }
__HFB_COMPLEX_CALLS(hipFloatComplex, float, f)
__HFB_COMPLEX_CALLS(hipDoubleComplex, double, )

__HFB_COMPLEX_CALL hipComplex make_hipComplex(float __re, float __im) { return make_hipFloatComplex(__re, __im); }
__HFB_COMPLEX_CALL hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex __z) {
  return make_hipFloatComplex((float)__z.x, (float)__z.y);
}
__HFB_COMPLEX_CALL hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex __z) {
  return make_hipDoubleComplex(__z.x, __z.y);
}

#undef __HFB_COMPLEX_CALLS
#undef __HFB_COMPLEX_CALL

#endif
