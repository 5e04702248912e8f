// A module with doubles, on a chip that has none.
#include <hip_fatbin.h>

#include "tests/device/harness.h"

namespace hfb::device_test {

template <class T>
__device__ __attribute__((noinline)) T times(T left, T right) {
  return left * right;
}

template <class T>
__global__ void square(T* values) {
  values[threadIdx.x] = times(values[threadIdx.x], values[threadIdx.x]);
}

__global__ void print_floats(const float* value) { printf("%.2f %g\n", *value, 0.5f); }

DEVICE_CASE(Doubles, KernelsWithoutThemRun) {
  const Buffer<float> values(4, [](int i) { return i + 1.5f; });
  OutputCapture capture;
  square<<<1, 4>>>(values.data());
  print_floats<<<1, 1>>>(values);
  check_each(values.read(), [](int i) { return (i + 1.5f) * (i + 1.5f); });
  CHECK_OK(hipDeviceSynchronize());
  CHECK_EQ(capture.text(), "2.25 0.5\n");
}

// Prints the outcome, which depends on the driver.
DEVICE_CASE(Doubles, KernelWithThemLaunchesOrSaysWhyNot) {
  const Buffer<double> values(1);
  square<<<1, 1>>>(values.data());
  std::puts(hipGetLastError() == hipSuccess ? "launched" : hfb_last_error());
}

}  // namespace hfb::device_test
