// A device function and its coefficients live in polynomial.hip, and a kernel in main.hip calls it.
#pragma once

#include <hip/hip_runtime.h>

#include <array>

using Coefficients = std::array<int, 3>;  // highest power first

hipError_t set_coefficients(const Coefficients& values);
__device__ int polynomial(int x);
