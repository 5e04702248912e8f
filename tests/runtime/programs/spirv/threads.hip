// What the CPU promises beyond a GPU. Prints a line for each pattern that goes wrong, or with an argument, the errors
// for what it cannot do.
#include <cstring>

#include "check.h"

constexpr int kMostThreads = 1024;

__global__ void leave_on_flag(int* out, int* stop) {
  if (threadIdx.x == 200) atomicExch(stop, 1);
  const int leaves = *static_cast<volatile int*>(stop);
  out[threadIdx.x] = leaves;
  if (leaves) return;
  __syncthreads();
  out[threadIdx.x] += 1;
}

// Both of these would hang an AMD GPU, where a lane cannot get ahead of its warp.
__global__ void lock_within_warps(int* out, int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  out[0] += 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void take_turns_backwards(int* out) {
  __shared__ volatile int turn;
  turn = blockDim.x - 1;
  __syncthreads();
  while (turn != int(threadIdx.x)) {
  }
  out[threadIdx.x] = threadIdx.x + 1 == blockDim.x ? 0 : out[threadIdx.x + 1] + 1;
  turn = threadIdx.x - 1;
}

__global__ void wait_behind_fences(int* out) {
  if (threadIdx.x == 0) {
    while (out[1] == 0) __threadfence();
    out[0] = out[1];
  }
  __threadfence();
  if (threadIdx.x == 32) out[1] = 7;
}

__global__ void fail_with_the_lock(int* lock) {
  if (threadIdx.x % warpSize != 0) return;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  assert(lock == nullptr);
  atomicExch(lock, 0);
}

__global__ void wait_for_the_block_before(int* out) {
  int before = 0;
  while (threadIdx.x == 0 && blockIdx.x > 0 && (before = atomicAdd(&out[blockIdx.x - 1], 0)) == 0) {
  }
  before = __shfl(before, 0);
  if (threadIdx.x == 5) atomicExch(&out[blockIdx.x], before + 1);
}

template <int length, bool waits>
__global__ void fill_table(int* out, int stride) {
  int table[length];
  for (int i = 0; i < length; i += 64) table[i * stride % length] = i + threadIdx.x;
  if (waits) __syncthreads();
  out[threadIdx.x] = table[threadIdx.x % 32 * 64 * stride % length];
}

struct Pair {
  int values[2];
};

__device__ int sum_tree(Pair range, int* leaves);

__device__ __attribute__((noinline)) int split(Pair range, int* leaves) {
  const int middle = (range.values[0] + range.values[1]) / 2;
  int own_leaves = 0;
  const int sum = sum_tree({range.values[0], middle}, &own_leaves) + sum_tree({middle, range.values[1]}, &own_leaves);
  *leaves += own_leaves;
  return sum;
}

__device__ __attribute__((noinline)) int sum_tree(Pair range, int* leaves) {
  if (range.values[1] - range.values[0] > 1) return split(range, leaves);
  ++*leaves;
  return range.values[0] + int(threadIdx.x);
}

__global__ void recurse_mutually(int* out) {
  int leaves = 0;
  const int sum = sum_tree({0, int(threadIdx.x) + 1}, &leaves);
  out[threadIdx.x] = sum * 100 + leaves;
}

__device__ __attribute__((noinline)) int rotate(int value, int times) {
  __shared__ int ring[64];
  if (times == 0) return value;
  const int inner = rotate(value, times - 1);
  __syncthreads();
  ring[threadIdx.x] = inner;
  __syncthreads();
  return ring[(threadIdx.x + times) % 64];
}

__global__ void recurse_with_barriers(int* out, int times) { out[threadIdx.x] = rotate(threadIdx.x, times); }

__device__ __attribute__((noinline)) int add_down(int from) {
  volatile int kept = from;
  return from == 0 ? 0 : add_down(from - 1) + kept;
}

__global__ void recurse_deeply(int* out, int depth) { *out = add_down(depth); }

__device__ __attribute__((noinline)) int vote_down(int depth) {
  return depth == 0 ? 0 : __any(vote_down(depth - 1) == threadIdx.x);
}

__global__ void recurse_with_votes(int* out) { *out = vote_down(threadIdx.x); }

// Each thread changes its own copy of the argument.
__global__ void change_argument(int* out, Pair pair) {
  pair.values[threadIdx.x % 2] += threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = pair.values[0] + pair.values[1];
}

void go_beyond(int* out) {
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // kernels write to the file directly
  const auto outcome = [] {
    const hipError_t launched = hipGetLastError();
    const hipError_t status = launched != hipSuccess ? launched : hipDeviceSynchronize();
    (void)hipGetLastError();
    return hipGetErrorName(status);
  };
  recurse_with_votes<<<1, 32>>>(out);
  std::puts(outcome());
  fill_table<(1 << 29), false><<<1, kMostThreads>>>(out, 1);
  std::puts(outcome());
  recurse_deeply<<<1, 1>>>(out, 10000);
  std::puts(outcome());
  (void)hipDeviceSetLimit(hipLimitStackSize, 16 << 10);
  recurse_deeply<<<1, 1>>>(out, 10000);
  const char* name = outcome();
  std::printf("%s %d\n", name, *out);
  *out = 0;
  fail_with_the_lock<<<4, 64>>>(out);
  std::puts(outcome());
}

int main(int count, char**) {
  int* out = nullptr;
  constexpr std::size_t kSize = (kMostThreads + 1) * sizeof(int);
  if (hipHostMalloc(&out, kSize) != hipSuccess) return 1;
  if (count > 1) return go_beyond(out), 0;
  const auto cleared = [&] { return static_cast<int*>(std::memset(out, 0, kSize)); };

  leave_on_flag<<<1, 256>>>(cleared(), out + kMostThreads);
  check("leave_on_flag", out, 256, [](int) { return 1; });
  lock_within_warps<<<3, 64>>>(cleared(), out + kMostThreads);
  check("lock_within_warps", out, 1, [](int) { return 192; });
  take_turns_backwards<<<1, 70>>>(cleared());
  check("take_turns_backwards", out, 70, [](int i) { return 69 - i; });
  wait_behind_fences<<<1, 64>>>(cleared());
  check("wait_behind_fences", out, 1, [](int) { return 7; });
  wait_for_the_block_before<<<200, 32>>>(cleared());
  check("wait_for_the_block_before", out, 200, [](int i) { return i + 1; });
  fill_table<2048, true><<<1, kMostThreads>>>(out, 3);
  check("table across a barrier", out, kMostThreads, [](int i) { return i % 32 * 64 + i; });
  fill_table<(1 << 20), false><<<1, 40>>>(out, 3);
  check("table of 4 MiB", out, 40, [](int i) { return i % 32 * 64 + i; });
  recurse_mutually<<<1, 70>>>(out);
  check("recurse_mutually", out, 70, [](int i) { return i * (i + 1) / 2 * 300 + i + 1; });
  recurse_with_barriers<<<1, 64>>>(out, 4);
  check("recurse_with_barriers", out, 64, [](int i) { return (i + 10) % 64; });
  change_argument<<<1, 64>>>(out, {100, 200});
  check("change_argument", out, 64, [](int i) { return 300 + i; });

  std::printf("done\n");
}
