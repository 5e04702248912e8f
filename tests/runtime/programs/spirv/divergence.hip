// Warp operations that only some of a block's threads reach. Prints a line for each pattern that goes wrong.
#include "check.h"

constexpr int kWarp = 32;
constexpr int kMostThreads = 2048;

struct Scaled {
  int value;
  int factors[8];
};

__device__ __attribute__((noinline)) int warp_sum(int value) {
  for (int step = warpSize / 2; step > 0; step /= 2) value += __shfl_xor(value, step);
  return value;
}

__device__ __attribute__((noinline)) int scaled_sum(Scaled input) {
  input.value *= input.factors[input.value & 7];
  return warp_sum(input.value);
}

__global__ void block_sum(int* out) {
  extern __shared__ int partial[];
  const int sum = warp_sum(threadIdx.x + blockIdx.x);
  if (threadIdx.x % warpSize == 0) partial[threadIdx.x / warpSize] = sum;
  __syncthreads();
  if (threadIdx.x < warpSize) partial[0] = warp_sum(threadIdx.x < blockDim.x / warpSize ? partial[threadIdx.x] : 0);
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = partial[0];
}

__global__ void leave_early(int* out, int count) {
  if (threadIdx.x >= count) return;
  out[threadIdx.x] = __popcll(__ballot(true));
}

__global__ void rounds_by_warp(int* out) {
  const int index = threadIdx.y * blockDim.x + threadIdx.x;
  int total = 0;
  for (int round = 0; round < index / warpSize; ++round) total += __shfl(index, round);
  out[index] = total;
}

__global__ void skip_some_rounds(int* out, int rounds) {
  int total = 0;
  for (int round = 0; round < rounds; ++round) total += round % 3 == threadIdx.x / warpSize ? __shfl(round, 0) : 100;
  out[threadIdx.x] = total;
}

__global__ void meet_again(int* out) {
  int value = 100;
  if (threadIdx.x % 2 == 0) value = __popcll(__ballot(true));
  out[threadIdx.x] = value + __shfl_xor(value, 1);
}

__global__ void switch_by_warp(int* out, long long first) {
  const Scaled input{1, {0, 3}};
  switch (first + threadIdx.x / warpSize) {
    case 1ll << 40: out[threadIdx.x] = scaled_sum(input) + scaled_sum(input) + input.value; break;
    case (1ll << 40) + 1: out[threadIdx.x] = warp_sum(2); break;
    case (1ll << 40) + 2: out[threadIdx.x] = __any(threadIdx.x == 70); break;
    default: out[threadIdx.x] = -1;
  }
}

__global__ void count_without_the_first(int* out) {
  if (threadIdx.x == 0) return;
  const int all = __syncthreads_count(true);
  out[threadIdx.x - 1] = all * 100 + __syncthreads_count(threadIdx.x % 2);
}

__device__ __attribute__((noinline)) int count_lanes() { return __popcll(__ballot(true)); }

__global__ void call_from_both_sides(int* out) {
  if (threadIdx.x % 4 == 0) {
    out[threadIdx.x] = count_lanes();
  } else {
    atomicExch(&out[threadIdx.x], 100 * count_lanes());
  }
}

// Lanes that skip the rest of a turn must not start the next without the others.
__global__ void skip_ahead(int* out, int rounds) {
  int total = 0;
  for (int round = 0; round < rounds + int(threadIdx.x % 2); ++round) {
    total += __popcll(__ballot(true));
    if (threadIdx.x % 4 < 2) continue;
    total += 1000 * __popcll(__ballot(true));
  }
  out[threadIdx.x] = total + 1000000 * __popcll(__ballot(true));
}

int main() {
  int* out = nullptr;
  if (hipHostMalloc(&out, kMostThreads * sizeof(int)) != hipSuccess) return 1;
  block_sum<<<2, 1024, kWarp * sizeof(int)>>>(out);
  check("block_sum", out, 2048, [](int i) { return 1024 * 1023 / 2 + i / 1024 * 1024; });
  leave_early<<<1, 128>>>(out, 40);
  check("leave_early", out, 40, [](int i) { return i < kWarp ? kWarp : 8; });
  leave_early<<<1, 45>>>(out, 45);
  check("short last warp", out, 45, [](int i) { return i < kWarp ? kWarp : 13; });
  rounds_by_warp<<<1, dim3(8, 16)>>>(out);
  check("rounds_by_warp", out, 128, [](int i) {
    const int warp = i / kWarp;
    return warp * warp * kWarp + warp * (warp - 1) / 2;
  });
  skip_some_rounds<<<1, 96>>>(out, 6);
  check("skip_some_rounds", out, 96, [](int i) { return 403 + i / kWarp * 2; });
  meet_again<<<1, 64>>>(out);
  check("meet_again", out, 64, [](int) { return 116; });
  switch_by_warp<<<1, 128>>>(out, 1ll << 40);
  check("switch_by_warp", out, 128, [](int i) {
    constexpr int kResults[] = {193, 64, 1, -1};
    return kResults[i / kWarp];
  });
  count_without_the_first<<<1, 64>>>(out);
  check("count_without_the_first", out, 63, [](int) { return 6332; });
  call_from_both_sides<<<1, 64>>>(out);
  check("call_from_both_sides", out, 64, [](int i) { return i % 4 == 0 ? 8 : 2400; });
  skip_ahead<<<1, 64>>>(out, 3);
  check("skip_ahead", out, 64, [](int i) {
    constexpr int kResults[] = {96, 112, 48096, 56112};
    return 32000000 + kResults[i % 4];
  });

  std::printf("done\n");
}
