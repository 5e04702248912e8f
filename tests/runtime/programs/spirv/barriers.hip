// Ways to reverse some numbers across a barrier.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <initializer_list>

constexpr int kThreads = 64;
constexpr int kCount = 50;

__device__ __attribute__((noinline)) void reverse_at(int index, int* out, int count) {
  __shared__ int values[kThreads];
  if (index >= count) return;
  values[index] = index + 1;
  __syncthreads();
  if (index < count) out[index] = values[count - 1 - index];
}

__global__ void leave_in_callee(int* out, int count) { reverse_at(threadIdx.x, out, count); }

__global__ void leave_in_kernel(int* out, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ int values[kThreads];
  if (index >= count) return;
  values[index] = index + 1;
  __syncthreads();
  if (index < count) out[index] = values[count - 1 - index];
}

// The decision reaches each thread through an address that they all share.
__global__ void leave_by_ticket(int* out, int count) {
  __shared__ int values[kThreads];
  __shared__ int next;
  next = 0;
  __syncthreads();
  const int index = atomicAdd(&next, 1);
  if (index >= count) return;
  values[index] = index + 1;
  __syncthreads();
  out[index] = values[count - 1 - index];
}

// A loop around a barrier that has two ways in.
__global__ void enter_twice(int* out, int count) {
  __shared__ int values[kThreads];
  const int index = threadIdx.x;
  int round = 0;
  values[index] = index - 2;
  if (count % 2 == 0) goto middle;
  for (; round < 3; ++round) {
    __syncthreads();
  middle:
    values[index] += 1;
  }
  __syncthreads();
  if (index < count) out[index] = values[count - 1 - index];
}

__global__ void wait_apart(int* out, int count) {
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
  for (const auto kernel : {leave_in_kernel, leave_in_callee, wait_apart, take_turns, leave_by_ticket, enter_twice}) {
    std::memset(out, 0, kThreads * sizeof(int));
    kernel<<<1, kThreads>>>(out, kCount);
    if (hipDeviceSynchronize() != hipSuccess) return 1;
    std::printf("%d %d %d\n", out[0], out[kCount - 1], out[kCount]);
  }
}
