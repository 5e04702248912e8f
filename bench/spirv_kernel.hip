// Small enough that a launch costs more than its work.
#include <hip/hip_runtime.h>

extern "C" __global__ void add(int* values, int amount) { values[threadIdx.x] += amount; }
