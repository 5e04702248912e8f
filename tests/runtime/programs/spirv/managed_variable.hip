// Counts in a managed variable, with atomics.
#include <hip/hip_runtime.h>
#include <hip_fatbin.h>

#include <cstdio>

__managed__ int total = 2;

__global__ void count() { atomicAdd(&total, 1); }

// Prints the total, or the error, after a launch on each device.
int main() {
  for (int device = 0; hipSetDevice(device) == hipSuccess; ++device) {
    count<<<1, 20>>>();
    if (hipGetLastError() != hipSuccess || hipDeviceSynchronize() != hipSuccess) return std::puts(hfb_last_error()), 1;
    std::printf("%d\n", total);
  }
}
