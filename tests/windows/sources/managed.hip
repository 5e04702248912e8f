#include "hip/hip_runtime.h"
#include "say.h"

__managed__ int total = 5;

extern "C" __global__ void add(int* to) { *to += total; }

EXPORTED void run() {
  total += 2;
  int count = 0;
  OK(hipGetDeviceCount(&count));
  add<<<1, 1>>>(&total);
  OK(hipGetLastError());
  say("total %d\n", total);
}
