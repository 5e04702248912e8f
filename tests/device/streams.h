// For the cases about the order of work. A host function that waits for a flag holds a stream for as long as they need.
#pragma once

#include <atomic>
#include <thread>

#include "tests/device/harness.h"

namespace hfb::device_test {

static __global__ void append_digit(int* number, int digit) { *number = *number * 10 + digit; }

inline hipStream_t make_stream(unsigned flags = hipStreamDefault) {
  hipStream_t stream = nullptr;
  CHECK_OK(hipStreamCreateWithFlags(&stream, flags));
  return stream;
}

inline hipEvent_t record(hipStream_t stream, unsigned flags = hipEventDefault) {
  hipEvent_t event = nullptr;
  CHECK_OK(hipEventCreateWithFlags(&event, flags));
  CHECK_OK(hipEventRecord(event, stream));
  return event;
}

inline std::atomic<bool> released;

inline void hold(hipStream_t stream) {
  const auto wait = [](void*) {
    while (!released) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  CHECK_OK(hipLaunchHostFunc(stream, wait, nullptr));
}

// Long enough for work that wrongly runs ahead to do so.
inline void release_later() {
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  released = true;
}

static inline int* pinned_zero() {
  int* number = nullptr;
  CHECK_OK(hipHostMalloc(&number, sizeof *number));
  *number = 0;
  append_digit<<<1, 1>>>(number, 0);  // so that loading the module is out of the way
  CHECK_OK(hipDeviceSynchronize());
  return number;
}

}  // namespace hfb::device_test
