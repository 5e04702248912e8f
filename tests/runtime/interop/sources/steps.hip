#include <hip/hip_runtime.h>

#include "steps.h"

__global__ void times_three_plus(unsigned* value, unsigned addend) { *value = *value * 3 + addend; }

__global__ void spin(const volatile int* flag) {
  while (*flag == 0) continue;
}

hipError_t multiply_and_add(unsigned* value, unsigned addend, hipStream_t stream) {
  times_three_plus<<<1, 1, 0, stream>>>(value, addend);
  return hipGetLastError();
}

hipError_t spin_until_set(const int* flag, hipStream_t stream) {
  spin<<<1, 1, 0, stream>>>(flag);
  return hipGetLastError();
}
