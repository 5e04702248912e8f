// Threads of a block that depend on each other, and what each keeps while it waits.
#include "tests/device/harness.h"

namespace hfb::device_test {

__global__ void reverse_twice_and_once(int* items) {
  __shared__ int tile[kBlockSize];
  const unsigned opposite = kBlockSize - 1 - threadIdx.x;
  int* own = items + blockIdx.x * kBlockSize;
  const int mine = own[threadIdx.x];
  __syncthreads();
  own[opposite] = mine;
  tile[opposite] = mine;
  __syncthreads();
  const int theirs = tile[opposite];
  __syncthreads();
  tile[threadIdx.x] = theirs;
  __syncthreads();
  own[threadIdx.x] += 1000 * tile[threadIdx.x];
}

DEVICE_CASE(Cooperation, ValueReadBeforeABarrierIsNotReadAgainAfterIt) {
  const Buffer<int> items(kThreads, ramp);
  reverse_twice_and_once<<<kBlocks, kBlockSize>>>(items);
  check_each(items.read(), [](int i) { return (i ^ (kBlockSize - 1)) + 1000 * i; });
}

constexpr int kRowLength = 64;

// Replaces each item with the sum of those before it in its row.
__global__ void scan_rows(int* items, long rows) {
  __shared__ int tree[kRowLength];
  const int me = threadIdx.x;
  for (long row = blockIdx.x; row < rows; row += gridDim.x) {
    int* pair = items + row * kRowLength + 2 * me;
    int step = 1;
    tree[2 * me] = pair[0];
    tree[2 * me + 1] = pair[1];
    for (int busy = kRowLength / 2; busy > 0; busy /= 2, step *= 2) {
      __syncthreads();
      if (me < busy) tree[step * (2 * me + 2) - 1] += tree[step * (2 * me + 1) - 1];
    }
    if (me == 0) tree[kRowLength - 1] = 0;
    for (int busy = 1; busy < kRowLength; busy *= 2) {
      step /= 2;
      __syncthreads();
      if (me >= busy) continue;
      const int left = step * (2 * me + 1) - 1, right = left + step, old = tree[left];
      tree[left] = tree[right];
      tree[right] += old;
    }
    __syncthreads();
    pair[0] = tree[2 * me];
    pair[1] = tree[2 * me + 1];
  }
}

DEVICE_CASE(Cooperation, BarriersInNestedLoopsGiveAPrefixSum) {
  const Buffer<int> items(5 * kRowLength, [](int i) { return i / kRowLength + 1; });
  scan_rows<<<2, kRowLength / 2>>>(items, 5);
  check_each(items.read(), [](int i) { return i % kRowLength * (i / kRowLength + 1); });
}

__global__ void transpose_boxes(int* out) {
  __shared__ int box[3][5][7];
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  box[threadIdx.z][threadIdx.y][threadIdx.x] = block * 1000 + thread;
  __syncthreads();
  out[block * 105 + thread] = box[2 - threadIdx.z][4 - threadIdx.y][6 - threadIdx.x];
}

DEVICE_CASE(Cooperation, BarrierKeepsIndicesInThreeDimensions) {
  const Buffer<int> out(12 * 105);
  transpose_boxes<<<dim3(2, 3, 2), dim3(7, 5, 3)>>>(out);
  check_each(out.read(), [](int i) { return i / 105 * 1000 + 104 - i % 105; });
}

// The lanes take different numbers of turns at first, and then count on being in step.
__global__ void sum_in_lockstep(int* out, int count) {
  __shared__ volatile int cells[kBlockSize * 2];
  const int lane = threadIdx.x % 32;
  volatile int* own = cells + threadIdx.x / 32 * 64 + lane;
  own[0] = 0;
  own[32] = 0;
  for (int i = lane; i < count; i += 32) own[0] = own[0] + i;
  for (int gap = 16; gap > 0; gap /= 2) own[0] = own[0] + own[gap];
  out[global_index()] = own[-lane];
}

DEVICE_CASE(Cooperation, LanesExchangeThroughVolatileSharedMemoryWithoutABarrier) {
  constexpr int kCount = 32 * 32 + 5;
  const Buffer<int> out(kThreads);
  sum_in_lockstep<<<kBlocks, kBlockSize>>>(out, kCount);
  check_each(out.read(), [](int) { return kCount * (kCount - 1) / 2; });
}

DEVICE_CASE(Cooperation, LanesExchangeAcrossAFence) {
  const auto results = on_device<int>([] __device__(int i) {
    __shared__ int cells[kBlockSize];
    cells[threadIdx.x] = i;
    __threadfence_block();
    return cells[threadIdx.x ^ 1];
  });
  check_each(results, [](int i) { return i ^ 1; });
}

// The last warp goes first. The lanes that do not poll must stay with the one that does.
__global__ void pass_the_turn_down(int* out) {
  __shared__ int turn;
  __shared__ volatile int seen[kBlockSize];
  const int warp = threadIdx.x / warpSize, warps = kBlockSize / warpSize;
  turn = 0;
  seen[threadIdx.x] = -1;
  __syncthreads();
  if (__lane_id() == 0) {
    while (atomicAdd(&turn, 0) != warps - 1 - warp) {
    }
    seen[warp] = atomicAdd(&turn, 1);
  }
  out[global_index()] = seen[warp];
}

DEVICE_CASE(Cooperation, WarpsWaitForEachOtherThroughAtomics) {
  const Buffer<int> out(kThreads);
  pass_the_turn_down<<<kBlocks, kBlockSize>>>(out);
  check_each(out.read(), [warp = device_warp_size()](int i) { return (kBlockSize - 1 - i % kBlockSize) / warp; });
}

__global__ void keep_table(int* out, int stride) {
  constexpr int kLength = 256;
  int table[kLength];
  for (int i = 0; i < kLength; ++i) table[i * stride % kLength] = i + global_index();
  __syncthreads();
  out[global_index()] = table[threadIdx.x * stride % kLength];
}

DEVICE_CASE(Cooperation, EachThreadKeepsItsArrayAcrossABarrier) {
  const Buffer<int> out(kThreads);
  keep_table<<<kBlocks, kBlockSize>>>(out, 3);
  check_each(out.read(), [](int i) { return i + i % kBlockSize; });
}

}  // namespace hfb::device_test
