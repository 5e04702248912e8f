// AMD's cooperative groups, whose device library finds its barriers through what the runtime sets up.
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>

#include "check.h"

namespace groups = cooperative_groups;

constexpr int kRounds = 3, kBlockSize = 128;

// In each round a thread takes the value of one in the next block, which must have been written and not yet replaced.
template <class Group>
__device__ void rotate(const Group& group, int* values) {
  const int rank = static_cast<int>(group.thread_rank());
  values[rank] = rank;
  for (int round = 0; round < kRounds; ++round) {
    group.sync();
    const int taken = values[(rank + kBlockSize) % group.size()];
    group.sync();
    values[rank] = taken;
  }
}

__global__ void rotate_grid(int* values) { rotate(groups::this_grid(), values); }
__global__ void rotate_grids(int* values) { rotate(groups::this_multi_grid(), values); }

void report(const char* what, const int* values, int blocks) {
  const int count = blocks * kBlockSize;
  int right = 0;
  for (int i = 0; i < count; ++i) right += values[i] == (i + kRounds * kBlockSize) % count;
  std::printf("%s: %d of %d agree\n", what, right, count);
}

int main() {
  int* values = nullptr;
  check(hipHostMalloc(&values, 100 * kBlockSize * sizeof(int)));
  void* arguments[] = {&values};
  for (const int blocks : {100, 7}) {
    check(hipLaunchCooperativeKernel(rotate_grid, blocks, kBlockSize, arguments, 0, nullptr));
    check(hipDeviceSynchronize());
    report("one grid", values, blocks);
  }

  hipLaunchParams launches[2];
  for (int device = 0; device < 2; ++device) {
    launches[device] = {reinterpret_cast<void*>(rotate_grids), dim3(4 + device), kBlockSize, arguments, 0, nullptr};
    check(hipSetDevice(device));
    check(hipStreamCreate(&launches[device].stream));
  }
  check(hipLaunchCooperativeKernelMultiDevice(launches, 2, 0));
  report("two grids", values, 9);
}
