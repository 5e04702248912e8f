// Built with -fgpu-rdc: uses a function and a variable of rdc_callee.hip.
#include "tests/device/harness.h"

namespace hfb::device_test {

extern __device__ int bias;
__device__ int twice_plus_bias(int value);
void launch_callee_namesake(int* out);

DEVICE_CASE(Rdc, FunctionAndVariableAreSharedAcrossFiles) {
  const int fifty = 50;
  CHECK_OK(hipMemcpyToSymbol(bias, &fifty, sizeof fifty));
  check_each(on_device<int>([] __device__(int i) { return twice_plus_bias(i) + bias; }),
             [](int i) { return 2 * i + 100; });
}

static __global__ void namesake(int* out) { out[0] = 1; }

DEVICE_CASE(Rdc, StaticKernelsOfOneNameStayApart) {
  const Buffer<int> out(2);
  namesake<<<1, 1>>>(out);
  launch_callee_namesake(out);
  check_each(out.read(), [](int i) { return i + 1; });
}

}  // namespace hfb::device_test
