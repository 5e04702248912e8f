// Adds up an array with shuffles, shared memory and one atomic per block. It works for warps of 32 and of 64.
//
//   hip-fatbin cc --offload-arch=gfx906 --offload-arch=spirv reduction.hip -o reduction
#include <hip/hip_runtime.h>

#include "check.h"

constexpr int kBlockSize = 256;

__global__ void __launch_bounds__(kBlockSize) add_up(const int* values, int count, int* total) {
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) sum += values[i];
  for (int distance = warpSize / 2; distance > 0; distance /= 2) sum += __shfl_down(sum, distance);

  __shared__ int warp_sums[kBlockSize / 32];
  if (threadIdx.x % warpSize == 0) warp_sums[threadIdx.x / warpSize] = sum;
  __syncthreads();

  if (threadIdx.x == 0) {
    for (int warp = 1; warp < kBlockSize / warpSize; ++warp) sum += warp_sums[warp];
    atomicAdd(total, sum);
  }
}

int main() {
  constexpr int kCount = 10000;
  // Managed memory needs no copies: host and device use the same pointer.
  int *values, *total;
  CHECK(hipMallocManaged(&values, kCount * sizeof(int)));
  CHECK(hipMallocManaged(&total, sizeof(int)));
  for (int i = 0; i < kCount; ++i) values[i] = i + 1;
  *total = 0;

  add_up<<<8, kBlockSize>>>(values, kCount, total);
  CHECK(hipGetLastError());
  CHECK(hipDeviceSynchronize());

  const bool correct = *total == kCount * (kCount + 1) / 2;
  printf("1 + 2 + ... + %d = %d: %s\n", kCount, *total, correct ? "correct" : "WRONG");
  CHECK(hipFree(values));
  CHECK(hipFree(total));
  return !correct;
}
