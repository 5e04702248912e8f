// Ways to reverse some numbers across a barrier. With STAY, every thread of the block reaches the same barriers.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <initializer_list>

constexpr int kThreads = 64;
constexpr int kCount = 50;

__device__ __attribute__((noinline)) void reverse_at(int index, int* out, int count) {
  __shared__ int values[kThreads];
#ifndef STAY
  if (index >= count) return;
#endif
  values[index] = index + 1;
  __syncthreads();
  if (index < count) out[index] = values[count - 1 - index];
}

__global__ void leave_in_callee(int* out, int count) { reverse_at(threadIdx.x, out, count); }

__global__ void leave_in_kernel(int* out, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ int values[kThreads];
#ifndef STAY
  if (index >= count) return;
#endif
  values[index] = index + 1;
  __syncthreads();
  if (index < count) out[index] = values[count - 1 - index];
}

// The index reaches the test by a way that is harder to follow.
enum class Way { lane, reference, copy, constructor };

__device__ __attribute__((noinline)) void get_index(int& index) { index = threadIdx.x; }

template <Way way>
__global__ void leave_by(int* out, int count) {
#ifndef STAY
  __shared__ int values[kThreads];
  int index = 0;
  if constexpr (way == Way::lane) {
    index = __lane_id();
    count = 31;  // one warp's worth, which the second warp repeats
  } else if constexpr (way == Way::reference) {
    get_index(index);
  } else if constexpr (way == Way::copy) {
    struct {
      int words[4];
    } first = {{int(threadIdx.x)}}, second = first;
    index = second.words[0];
  } else {
    index = dim3(threadIdx.x, threadIdx.y).x;
  }
  if (index >= count) return;
  values[index] = index + 1;
  __syncthreads();
  out[index] = values[count - 1 - index];
#endif
}

__global__ void wait_apart(int* out, int count) {
#ifndef STAY
  const int index = threadIdx.x;
  __shared__ int values[kThreads];
  bool is_low = false;
  if (index < count / 2) is_low = true;
  // Each half hands its numbers over in a form of its own.
  if (is_low) {
    values[index] = index + 1000;
    __syncthreads();
    out[index] = 1 - values[count - 1 - index];
  } else {
    atomicExch(&values[index], -index);  // or the optimiser would merge the two sides
    __syncthreads();
    if (index < count) atomicAdd(&out[index], values[count - 1 - index] - 999);
  }
#endif
}

// Threads go their own ways between the barriers, and meet again.
__global__ void take_turns(int* out, int count) {
  __shared__ int value;
  if (threadIdx.x == 0) out[count] = 0;
  for (int turn = 0; turn < count; ++turn) {
    if (threadIdx.x == turn) value = turn + 1;
    __syncthreads();
    if (threadIdx.x == count - 1 - turn) out[threadIdx.x] = value;
    __syncthreads();
    if (threadIdx.x == 0) value = -1;
    __syncthreads();
  }
}

int main() {
  int* out = nullptr;
  if (hipHostMalloc(&out, kThreads * sizeof(int)) != hipSuccess) return 1;
  for (const auto kernel : {leave_in_kernel, leave_in_callee, wait_apart, take_turns, leave_by<Way::reference>,
                            leave_by<Way::copy>, leave_by<Way::constructor>, leave_by<Way::lane>}) {
    std::memset(out, 0, kThreads * sizeof(int));
    kernel<<<1, kThreads>>>(out, kCount);
    if (hipDeviceSynchronize() != hipSuccess) return 1;
    std::printf("%d %d %d\n", out[0], out[kCount - 1], out[kCount]);
  }
}
