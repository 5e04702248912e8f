// The HIP half, which `hip-fatbin cc` compiles.
#include <hip/hip_runtime.h>

#include "kernels.h"

namespace {

constexpr int kBlock = 128;

__global__ void indices(int* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = i;
}

__global__ void neighbours(const int* values, int* sums, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) sums[i] = values[i] + values[(i + 1) % count];
}

}  // namespace

hipError_t write_indices(int* values, int count, hipStream_t stream) {
  indices<<<(count + kBlock - 1) / kBlock, kBlock, 0, stream>>>(values, count);
  return hipGetLastError();
}

hipError_t add_neighbours(const int* values, int* sums, int count, hipStream_t stream) {
  neighbours<<<(count + kBlock - 1) / kBlock, kBlock, 0, stream>>>(values, sums, count);
  return hipGetLastError();
}
