// Host functions, on a GPU whose streams share one hardware queue.
#undef NDEBUG
#include <atomic>
#include <thread>

#include "tests/device/harness.h"

namespace hfb::device_test {

__global__ void append_checked(int* number, int digit) {
  assert(digit < 10);
  *number = *number * 10 + digit;
}

// The wait before each function reads the module's assert flag from the GPU.
DEVICE_CASE(HostFunctions, RunAfterAKernelThatMayAssert) {
  const Buffer<int> number(1);
  int calls = 0;
  for (int digit = 1; digit <= 3; ++digit) {
    append_checked<<<1, 1>>>(number, digit);
    CHECK_OK(hipLaunchHostFunc(nullptr, [](void* count) { ++*static_cast<int*>(count); }, &calls));
  }
  CHECK_EQ(number.read()[0], 123);
  CHECK_EQ(calls, 3);
}

DEVICE_CASE(HostFunctions, HoldUpOnlyTheStreamsThatWaitForThem) {
  static std::atomic<bool> released;
  const Buffer<int> number(1);
  hipStream_t held = nullptr, follower = nullptr, free = nullptr;
  for (hipStream_t* stream : {&held, &follower, &free})
    CHECK_OK(hipStreamCreateWithFlags(stream, hipStreamNonBlocking));
  hipEvent_t event = nullptr;
  CHECK_OK(hipEventCreate(&event));
  const auto wait = [](void*) {
    while (!released) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  CHECK_OK(hipLaunchHostFunc(held, wait, nullptr));
  append_checked<<<1, 1, 0, held>>>(number, 2);
  CHECK_OK(hipEventRecord(event, held));
  CHECK_OK(hipStreamWaitEvent(follower, event));
  append_checked<<<1, 1, 0, follower>>>(number, 3);
  append_checked<<<1, 1, 0, free>>>(number, 1);
  CHECK_OK(hipStreamSynchronize(free));
  CHECK_STATUS(hipStreamQuery(follower), hipErrorNotReady);
  released = true;
  CHECK_OK(hipStreamSynchronize(follower));
  CHECK_EQ(number.read()[0], 123);
}

}  // namespace hfb::device_test
