// Built with -fgpu-rdc, for rdc_caller.hip.
#include "tests/device/harness.h"

namespace hfb::device_test {

__device__ int bias = 1;
__device__ int twice_plus_bias(int value) { return 2 * value + bias; }

static __global__ void namesake(int* out) { out[1] = 2; }
void launch_callee_namesake(int* out) { namesake<<<1, 1>>>(out); }

}  // namespace hfb::device_test
