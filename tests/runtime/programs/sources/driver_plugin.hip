// ROCr opens this from inside hsa_init, as it does a profiler. It registers, managed variable and all, and calls HIP.
#include "prelude.h"

__managed__ int plugin_value = 12;
__global__ void plugin_kernel() { ++plugin_value; }

extern "C" bool OnLoad() {
  int count = 0;
  printf("%d %s ", plugin_value, hipGetErrorName(hipGetDeviceCount(&count)));
  (void)hipGetLastError();
  return true;
}
