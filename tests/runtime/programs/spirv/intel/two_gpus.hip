// Two GPUs that cannot reach each other's memory, such as a card and an integrated GPU.
#include <hip_fatbin.h>

#include "tests/device/harness.h"

namespace hfb::device_test {

// Slow enough to be overtaken.
__global__ void append_slowly(volatile int* number, int digit) {
  const int before = *number;
  for (int round = 0; round < 1'000'000; ++round) *number = round;
  *number = before * 10 + digit;
}

DEVICE_CASE(TwoGpus, ShareHostMemoryAndEvents) {
  static int registered;
  int count = 0;
  int* pinned = nullptr;
  CHECK_OK(hipGetDeviceCount(&count));
  CHECK_EQ(count, 2);
  CHECK_OK(hipHostMalloc(&pinned, sizeof *pinned));
  CHECK_OK(hipHostRegister(&registered, sizeof registered, hipHostRegisterPortable));
  *pinned = 0;
  hipEvent_t baton = nullptr;
  for (int digit = 1; digit <= 6; ++digit) {
    CHECK_OK(hipSetDevice(digit % 2));
    if (baton) CHECK_OK(hipStreamWaitEvent(nullptr, baton));
    for (int* number : {pinned, &registered}) append_slowly<<<1, 1>>>(number, digit);
    CHECK_OK(hipGetLastError());
    CHECK_OK(hipEventCreate(&baton));
    CHECK_OK(hipEventRecord(baton));
  }
  CHECK_OK(hipEventSynchronize(baton));
  CHECK_EQ(*pinned, 123456);
  CHECK_EQ(registered, 123456);
  CHECK_OK(hipHostFree(pinned));
  CHECK_OK(hipHostUnregister(&registered));
}

DEVICE_CASE(TwoGpus, CopyEachOthersMemoryButLaunchOnlyOnTheirOwn) {
  const Buffer<int> first(100, ramp);
  CHECK_OK(hipSetDevice(1));
  const Buffer<int> second(100);
  CHECK_OK(hipMemsetD32(first + 50, 7, 50));
  CHECK_OK(hipMemcpyPeer(second, 1, first, 0, first.bytes()));
  check_each(second.read(), [](int i) { return i < 50 ? i : 7; });
  append_slowly<<<1, 1>>>(first, 1);
  CHECK_STATUS(hipGetLastError(), hipErrorInvalidValue);
  CHECK(std::string(hfb_last_error()).find("another GPU") != std::string::npos);
}

// Prints the outcome, which depends on the machine.
DEVICE_CASE(TwoGpus, UseManagedMemoryOrSayWhyNot) {
  int* number = nullptr;
  CHECK_OK(hipMallocManaged(&number, sizeof *number));
  *number = 4;
  CHECK_OK(hipSetDevice(1));
  append_slowly<<<1, 1>>>(number, 2);
  const bool launched = hipGetLastError() == hipSuccess;
  CHECK_OK(hipDeviceSynchronize());
  std::puts(launched ? std::to_string(*number).c_str() : hfb_last_error());
}

}  // namespace hfb::device_test
