#include "hip/hip_runtime.h"
#include "say.h"

__managed__ int total = 5;

extern "C" __global__ void add(int* to) { *to += total; }

EXPORTED void run() {
  total += 2;
  add<<<1, 1>>>(&total);  // the first HIP call, so the variable has to move before its address is taken
  OK(hipGetLastError());
  say("total %d\n", total);
}
