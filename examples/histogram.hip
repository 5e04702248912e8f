// Sorts samples into bins, with __constant__ and __device__ variables and shared memory sized at the launch.
//
//   hip-fatbin cc --offload-arch=gfx906 --offload-arch=spirv histogram.hip -o histogram
#include <hip/hip_runtime.h>

#include "check.h"

constexpr int kMaxBins = 16;

__constant__ int upper_bounds[kMaxBins];
__device__ unsigned counts[kMaxBins];

// Each block counts in shared memory first, so that few atomics reach the global counts.
__global__ void count_samples(unsigned bins) {
  extern __shared__ unsigned block_counts[];
  if (threadIdx.x < bins) block_counts[threadIdx.x] = 0;
  __syncthreads();

  const int sample = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned bin = 0;
  while (bin < bins - 1 && sample >= upper_bounds[bin]) ++bin;
  atomicAdd(&block_counts[bin], 1);
  __syncthreads();

  if (threadIdx.x < bins) atomicAdd(&counts[threadIdx.x], block_counts[threadIdx.x]);
}

int main() {
  constexpr int kBins = 4;
  const int bounds[kBins - 1] = {10, 100, 1000};
  CHECK(hipMemcpyToSymbol(upper_bounds, bounds, sizeof bounds));

  count_samples<<<16, 128, kBins * sizeof(unsigned)>>>(kBins);
  CHECK(hipGetLastError());

  unsigned found[kBins];
  CHECK(hipMemcpyFromSymbol(found, counts, sizeof found));
  const bool correct = found[0] == 10 && found[1] == 90 && found[2] == 900 && found[3] == 1048;
  printf("0 to 2047 by number of digits, %u %u %u %u: %s\n", found[0], found[1], found[2], found[3],
         correct ? "correct" : "WRONG");
  return !correct;
}
