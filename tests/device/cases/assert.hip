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

__device__ __attribute__((noinline)) int checked_index(int index, int count) {
  assert(index < count);
  return index;
}

// `failing` threads pass an index that is out of range, between two barriers of a loop.
__global__ void store_checked(int* out, int count, int failing) {
  __shared__ int tile[kBlockSize];
  for (int round = 0; round < count; ++round) {
    tile[threadIdx.x] = round;
    __syncthreads();
    out[checked_index(round == 2 && int(threadIdx.x) < failing ? count : round, count)] = tile[threadIdx.x ^ 1] + 1;
    __syncthreads();
  }
}

__global__ void store_unless_beyond(int* out, int index, int count) {
  assert(index < count);
  out[index] = 42;
}

static void check_stopped(void (*launch)(int* out, int count)) {
  constexpr int kCount = 4;
  int* out = nullptr;
  CHECK_OK(hipHostMalloc(&out, (kCount + 1) * sizeof(int)));
  out[kCount] = -1;
  OutputCapture capture;
  launch(out, kCount);
  const hipError_t status = hipDeviceSynchronize();
  capture.text();
  CHECK(status == hipErrorAssert || status == hipErrorLaunchFailure);
  CHECK_EQ(out[kCount], -1);
}

DEVICE_CASE(Assert, ThatFailsStopsItsThread) {
  check_stopped([](int* out, int count) { store_unless_beyond<<<kBlocks, kBlockSize>>>(out, count, count); });
}

DEVICE_CASE(Assert, ThatHoldsInACalleeLeavesBarriersWorking) {
  const Buffer<int> rounds(4);
  store_checked<<<1, kBlockSize>>>(rounds, 4, 0);
  check_each(rounds.read(), [](int i) { return i + 1; });
}

DEVICE_CASE(Assert, ThatFailsInACalleeStopsItsThreadAndHangsNoBarrier) {
  check_stopped([](int* out, int count) { store_checked<<<1, kBlockSize>>>(out, count, 70); });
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
