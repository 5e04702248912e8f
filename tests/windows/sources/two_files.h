// What first.hip and second.hip share.
#pragma once

#include "hip/hip_runtime.h"
#include "say.h"

// Both files use it, so its handle is registered twice.
template <class T>
__global__ void twice(T* out) {
  *out *= 2;
}

#ifdef __CLANG_RDC__
__device__ int triple(int value);
#else
static __device__ int triple(int value) { return 3 * value; }
#endif

void launch_second(int* out);
