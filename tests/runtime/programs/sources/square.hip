// Device code for the tests that embed or load a bundle by hand.
#include "prelude.h"

__device__ int offset = 1000;
__device__ int* needs_relocation = &offset;
__managed__ int launches = 40;

extern "C" __global__ void square(int* values, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) values[index] = index * index + offset;
}

extern "C" __global__ void negate(int* value) { *value = -*value; }
extern "C" __global__ void count_launch() { ++launches; }
