#include "two_files.h"

#ifdef __CLANG_RDC__
__device__ int triple(int value) { return 3 * value; }
#endif

extern "C" __global__ void second(int* out, unsigned long long wide, float real) { *out = triple(wide + real); }

void launch_second(int* out) {
  unsigned long long wide = 0x0102030405060708;
  float real = 2;
  void* arguments[] = {&out, &wide, &real};
  OK(hipLaunchKernel(reinterpret_cast<const void*>(second), dim3(70000, 1, 9), dim3(64, 2), arguments, 0, nullptr));
  twice<<<8, 16>>>(out + 1);
}
