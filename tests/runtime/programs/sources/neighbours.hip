// Launches a kernel of its own, then one from libother.so, then its own again, on every device.
#include "prelude.h"

#ifdef OTHER
namespace other {
__global__ void fill(int* out, int value) { *out = value; }
}  // namespace other

extern "C" hipError_t launch_other(int* out) {
  other::fill<<<1, 1>>>(out, 5);
  return hipGetLastError();
}
#else
extern "C" hipError_t launch_other(int* out);

__global__ void increment(int* out) { ++*out; }

int main() {
  int count = 0;
  OK(hipGetDeviceCount(&count));
  for (int device = 0; device < count; ++device) {
    OK(hipSetDevice(device));
    DeviceArray<int> out;
    increment<<<1, 1>>>(out.data);
    OK(hipGetLastError());
    const hipError_t other = launch_other(out.data);
    CHECK(launch_other(out.data) == other);
    increment<<<1, 1>>>(out.data);
    OK(hipGetLastError());
    printf("%s %d\n", hipGetErrorName(other), out[0]);
  }
}
#endif
