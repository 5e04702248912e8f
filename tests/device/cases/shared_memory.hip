// Shared memory, barriers and fences.
#include "tests/device/harness.h"

namespace hfb::device_test {

static int mirrored(int i) { return i ^ (kBlockSize - 1); }

__global__ void mirror_in_place(int* out) {
  __shared__ int tile[kBlockSize];
  tile[threadIdx.x] = global_index();
  __syncthreads();
  out[global_index()] = tile[kBlockSize - 1 - threadIdx.x];
}

DEVICE_CASE(SharedMemory, StaticArrayIsSharedAcrossABarrier) {
  const Buffer<int> out(kThreads);
  mirror_in_place<<<kBlocks, kBlockSize>>>(out);
  check_each(out.read(), mirrored);
}

__device__ __attribute__((noinline)) int mirror(int value) {
  __shared__ int tile[kBlockSize];
  tile[threadIdx.x] = value;
  __syncthreads();
  return tile[kBlockSize - 1 - threadIdx.x];
}

DEVICE_CASE(SharedMemory, WorksInAFunctionThatStaysACall) {
  check_each(on_device<int>([] __device__(int i) { return mirror(i); }), mirrored);
}

__device__ __attribute__((noinline)) int peek(unsigned i) {
  HIP_DYNAMIC_SHARED(unsigned, alias)
  return static_cast<int>(alias[i]);
}

__global__ void mirror_dynamically(int* out) {
  extern __shared__ int dynamic_tile[];
  __shared__ int fixed[kThreads];
  dynamic_tile[threadIdx.x] = global_index();
  fixed[threadIdx.x] = -1;
  __syncthreads();
  out[global_index()] =
      peek(blockDim.x - 1 - threadIdx.x) + (dynamic_tile[1] - dynamic_tile[0]) + fixed[threadIdx.x ^ 1];
}

DEVICE_CASE(SharedMemory, DynamicArraysAliasEachOtherButNotStaticOnes) {
  const Buffer<int> halves(kThreads), whole(kThreads);
  mirror_dynamically<<<kBlocks, kBlockSize, kBlockSize * sizeof(int)>>>(halves);
  mirror_dynamically<<<1, kThreads, kThreads * sizeof(int)>>>(whole);
  check_each(halves.read(), mirrored);
  check_each(whole.read(), [](int i) { return kThreads - 1 - i; });
}

DEVICE_CASE(Barriers, CountAndCombinePredicates) {
  const auto results = on_device<int>([] __device__(int i) {
    const int count = __syncthreads_count(i % 4 == 0);
    const int all = __syncthreads_and(i != 3);
    const int any = __syncthreads_or(i == 3);
    return count * 100 + all * 10 + any;
  });
  check_each(results, [](int i) { return kBlockSize / 4 * 100 + (i < kBlockSize ? 1 : 10); });
}

// The block that finishes last adds up what all of them wrote.
__global__ void sum_by_last_block(volatile int* parts, unsigned* finished, int* total) {
  if (threadIdx.x != 0) return;
  parts[blockIdx.x] = static_cast<int>(blockIdx.x) + 1;
  __threadfence_block();
  __threadfence();
  if (atomicAdd(finished, 1) != gridDim.x - 1) return;
  __threadfence_system();
  for (unsigned i = 0; i < gridDim.x; ++i) *total += parts[i];
}

DEVICE_CASE(Barriers, FencePublishesWritesToOtherBlocks) {
  const Buffer<int> parts(16), total(1);
  const Buffer<unsigned> finished(1);
  sum_by_last_block<<<16, 32>>>(parts, finished, total);
  CHECK_EQ(total.read()[0], 16 * 17 / 2);
}

}  // namespace hfb::device_test
