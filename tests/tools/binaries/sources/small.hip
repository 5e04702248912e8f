// The least that gives an object device code. It needs no header, so it builds for any host.
#ifndef KERNEL
#define KERNEL scale
#endif

struct dim3 {
  unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, __SIZE_TYPE__, void*);

namespace demo {
__attribute__((global)) void KERNEL(float* values, float factor) {
  __attribute__((shared)) volatile float tile[64];
  tile[static_cast<int>(factor)] = *values;
  *values = tile[1] * factor;
}
}  // namespace demo
