#include "polynomial.h"

__device__ int coefficients[3];

hipError_t set_coefficients(const Coefficients& values) {
  return hipMemcpyToSymbol(HIP_SYMBOL(coefficients), values.data(), sizeof coefficients);
}

__device__ int polynomial(int x) { return (coefficients[0] * x + coefficients[1]) * x + coefficients[2]; }
