// Launches one kernel on each device, and prints what became of it.
#include <hip/hip_runtime.h>

#include <cstdio>

__global__ void triple(int* value) { *value *= 3; }

int main() {
  int count = 0;
  int* value = nullptr;
  if (hipGetDeviceCount(&count) || hipHostMalloc(&value, sizeof *value)) return 1;
  for (int device = 0; device < count && hipSetDevice(device) == hipSuccess; ++device) {
    *value = 7;
    triple<<<1, 1>>>(value);
    const hipError_t launched = hipGetLastError();
    std::printf("%s %d\n", hipGetErrorName(launched ? launched : hipDeviceSynchronize()), *value);
  }
}
