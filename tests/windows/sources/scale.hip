// Device code alone, built for no host in particular.
#include "hip/hip_runtime.h"

extern "C" {
__device__ float factor = 2;
__global__ void scale(float* values, int count) { values[threadIdx.x % count] *= factor; }
}
