// A module that asserts, apart from the others, which must not pay for it.
#undef NDEBUG
#include <unistd.h>

#include "tests/device/harness.h"

namespace hfb::device_test {

__global__ void copy_below(int limit, int* out) {
  assert(global_index() < limit);
  out[global_index()] = global_index();
}

DEVICE_CASE(Assert, ThatHoldsIsSilent) {
  const Buffer<int> out(kThreads);
  OutputCapture capture;
  copy_below<<<kBlocks, kBlockSize>>>(kThreads, out);
  CHECK_OK(hipDeviceSynchronize());
  CHECK_EQ(capture.text(), "");
  check_each(out.read(), ramp);
}

DEVICE_CASE(Assert, ThatFailsIsPrintedAndReported) {
  int* out = nullptr;  // never freed: after a trap the device may refuse that too
  CHECK_OK(hipMalloc(&out, kThreads * sizeof(int)));
  OutputCapture capture;
  copy_below<<<kBlocks, kBlockSize>>>(kThreads - 1, out);
  CHECK_OK(hipGetLastError());
  const hipError_t status = hipDeviceSynchronize();
  const std::string text = capture.text();
  CHECK(status == hipErrorAssert || status == hipErrorLaunchFailure);
  CHECK(text.find("assert.hip:10: void hfb::device_test::copy_below(int, int *): "
                  "Assertion `global_index() < limit' failed.\n") != std::string::npos);
}

DEVICE_CASE(Assert, ThatFailsIsStillReportedAfterTheRuntimeHasPolled) {
  int* out = nullptr;
  int* spare = nullptr;
  hipStream_t stream = nullptr;
  CHECK_OK(hipMalloc(&out, kThreads * sizeof(int)));
  CHECK_OK(hipStreamCreate(&stream));
  CHECK_OK(hipMallocAsync(&spare, sizeof(int), stream));
  OutputCapture capture;
  copy_below<<<kBlocks, kBlockSize, 0, stream>>>(kThreads - 1, out);
  hipError_t status = hipFreeAsync(spare, stream);
  if (status == hipSuccess) status = hipStreamDestroy(stream);
  // Each of these looks whether the free is due and the stream is done. An AMD GPU may refuse them already.
  for (int round = 0; round < 200 && status == hipSuccess; ++round) {
    usleep(5000);
    status = hipMallocAsync(&spare, sizeof(int), nullptr);
  }
  status = hipDeviceSynchronize();
  capture.text();
  CHECK(status == hipErrorAssert || status == hipErrorLaunchFailure);
}

DEVICE_CASE(Assert, ThatFailsIsStillReportedAfterAHostFunction) {
  int* out = nullptr;
  CHECK_OK(hipMalloc(&out, kThreads * sizeof(int)));
  OutputCapture capture;
  copy_below<<<kBlocks, kBlockSize>>>(kThreads - 1, out);
  // An AMD GPU may refuse it already.
  if (hipLaunchHostFunc(nullptr, [](void*) {}, nullptr) == hipSuccess) usleep(100'000);  // for its thread to hear first
  const hipError_t status = hipStreamSynchronize(nullptr);
  capture.text();
  CHECK(status == hipErrorAssert || status == hipErrorLaunchFailure);
}

}  // namespace hfb::device_test
