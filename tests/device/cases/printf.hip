// printf.
#include "tests/device/harness.h"

namespace hfb::device_test {

__global__ void print_values(int number, double real) {
  printf("plain\n");
  printf("%3zu %%lld\n", sizeof real);
  printf("%d %u %#x %lld %c|%5.2f %g|%s 100%%\n", -number, number, number, 1ll << 40, 'z', real, 0.5f, "text");
}

DEVICE_CASE(Printf, FormatsNumbersAndStrings) {
  OutputCapture capture;
  print_values<<<1, 1>>>(42, 1.5);
  CHECK_OK(hipDeviceSynchronize());
  CHECK_EQ(capture.text(), "plain\n  8 %lld\n-42 42 0x2a 1099511627776 z| 1.50 0.5|text 100%\n");
}

__global__ void print_parity() {
  if (threadIdx.x % 2 == 0) {
    printf("even %u\n", threadIdx.x);
  } else {
    printf("odd %u\n", threadIdx.x);
  }
}

DEVICE_CASE(Printf, EachThreadPrintsItsOwnLine) {
  OutputCapture capture;
  print_parity<<<1, 3>>>();
  CHECK_OK(hipDeviceSynchronize());
  const std::string text = capture.text();
  for (const char* line : {"even 0\n", "odd 1\n", "even 2\n"}) CHECK(text.find(line) != std::string::npos);
  CHECK_EQ(text.size(), 20);
}

}  // namespace hfb::device_test
