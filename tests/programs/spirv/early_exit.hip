// Barriers in a block that has more threads than work. With STAY, the spare threads reach them too.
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

int main() {
  int* out = nullptr;
  if (hipHostMalloc(&out, kThreads * sizeof(int)) != hipSuccess) return 1;
  for (const auto kernel : {leave_in_kernel, leave_in_callee}) {
    std::memset(out, 0, kThreads * sizeof(int));
    kernel<<<1, kThreads>>>(out, kCount);
    if (hipDeviceSynchronize() != hipSuccess) return 1;
    std::printf("%d %d %d\n", out[0], out[kCount - 1], out[kCount]);
  }
}
