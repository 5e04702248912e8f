// The stream and event calls.
#include "tests/device/streams.h"

namespace hfb::device_test {

DEVICE_CASE(Streams, NullStreamAndBlockingStreamsWaitForEachOther) {
  int* number = pinned_zero();
  const hipStream_t first = make_stream(), second = make_stream();
  hold(first);
  append_digit<<<1, 1, 0, first>>>(number, 1);
  CHECK_STATUS(hipStreamQuery(nullptr), hipErrorNotReady);
  append_digit<<<1, 1>>>(number, 2);
  append_digit<<<1, 1, 0, second>>>(number, 3);
  append_digit<<<1, 1, 0, hipStreamLegacy>>>(number, 4);
  append_digit<<<1, 1, 0, hipStreamPerThread>>>(number, 5);
  release_later();
  CHECK_OK(hipStreamSynchronize(nullptr));
  CHECK_EQ(*number, 12345);
  CHECK_OK(hipStreamQuery(nullptr));
}

DEVICE_CASE(Streams, NonBlockingStreamRunsWhileTheNullStreamIsHeld) {
  int* number = pinned_zero();
  const hipStream_t independent = make_stream(hipStreamNonBlocking);
  hold(nullptr);
  append_digit<<<1, 1>>>(number, 2);
  append_digit<<<1, 1, 0, independent>>>(number, 1);
  CHECK_OK(hipStreamSynchronize(independent));
  released = true;
  CHECK_OK(hipDeviceSynchronize());
  CHECK_EQ(*number, 12);
}

DEVICE_CASE(Streams, EachThreadHasItsOwnPerThreadStream) {
  int* number = pinned_zero();
  hold(hipStreamPerThread);
  append_digit<<<1, 1, 0, hipStreamPerThread>>>(number, 2);
  std::thread([number] {
    append_digit<<<1, 1, 0, hipStreamPerThread>>>(number, 1);
    CHECK_OK(hipStreamSynchronize(hipStreamPerThread));
  }).join();
  released = true;
  CHECK_OK(hipStreamSynchronize(hipStreamPerThread));
  CHECK_EQ(*number, 12);
}

DEVICE_CASE(Streams, CallbacksSeeEarlierWorkAndComeBeforeLaterWork) {
  int* number = pinned_zero();
  const hipStream_t stream = make_stream();
  const auto append_nine = [](hipStream_t, hipError_t status, void* data) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    *static_cast<int*>(data) = *static_cast<int*>(data) * 10 + (status == hipSuccess ? 9 : 0);
  };
  for (int digit = 1; digit <= 3; ++digit) {
    append_digit<<<1, 1, 0, stream>>>(number, digit);
    CHECK_OK(hipStreamAddCallback(stream, append_nine, number, 0));
  }
  CHECK_OK(hipStreamSynchronize(stream));
  CHECK_EQ(*number, 192939);
}

DEVICE_CASE(Streams, ThreadsCanAddCallbacksToOneStreamAtOnce) {
  const hipStream_t stream = make_stream();
  int calls = 0;  // one stream's callbacks never overlap
  std::vector<std::thread> threads;
  while (threads.size() < 4) {
    threads.emplace_back([&] {
      const auto count = [](void* total) { ++*static_cast<int*>(total); };
      for (int call = 0; call < 200; ++call) CHECK_OK(hipLaunchHostFunc(stream, count, &calls));
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK_OK(hipStreamSynchronize(stream));
  CHECK_EQ(calls, 800);
}

DEVICE_CASE(Streams, FillAndCopyWithinTheDeviceReturnAtOnceAndKeepTheirOrder) {
  const Buffer<int> first(4), second(4);
  hold(nullptr);
  CHECK_OK(hipMemsetD32(first, 7, 4));
  CHECK_OK(hipMemcpy(second, first, first.bytes(), hipMemcpyDeviceToDevice));
  CHECK_STATUS(hipStreamQuery(nullptr), hipErrorNotReady);
  released = true;
  int last = 0;
  CHECK_OK(hipMemcpy(&last, second + 3, sizeof last, hipMemcpyDeviceToHost));
  CHECK_EQ(last, 7);
}

DEVICE_CASE(Streams, CopyFromTheHostToTheHostIsDoneWhenItReturns) {
  int* from = pinned_zero();
  int* to = pinned_zero();
  const hipStream_t stream = make_stream(hipStreamNonBlocking);
  hold(stream);
  append_digit<<<1, 1, 0, stream>>>(from, 5);
  std::thread releaser(release_later);
  CHECK_OK(hipMemcpyAsync(to, from, sizeof *to, hipMemcpyHostToHost, stream));
  CHECK_EQ(*to, 5);
  releaser.join();
}

DEVICE_CASE(Streams, DestroyedStreamAndEventStillDoTheirWork) {
  int* number = pinned_zero();
  const hipStream_t first = make_stream(hipStreamNonBlocking), second = make_stream(hipStreamNonBlocking);
  hold(first);
  append_digit<<<1, 1, 0, first>>>(number, 1);
  const hipEvent_t event = record(first);
  CHECK_OK(hipStreamWaitEvent(second, event));
  append_digit<<<1, 1, 0, second>>>(number, 2);
  CHECK_OK(hipEventDestroy(event));
  CHECK_OK(hipStreamDestroy(first));
  CHECK_OK(hipStreamDestroy(second));
  release_later();
  CHECK_OK(hipDeviceSynchronize());
  CHECK_EQ(*number, 12);
  CHECK_STATUS(hipStreamSynchronize(first), hipErrorContextIsDestroyed);
  CHECK_STATUS(hipEventQuery(event), hipErrorInvalidHandle);
  CHECK_STATUS(hipStreamDestroy(nullptr), hipErrorInvalidHandle);
}

DEVICE_CASE(Streams, ManyStreamsKeepTheirOwnOrder) {
  const Buffer<int> numbers(40);
  std::vector<hipStream_t> streams;
  while (streams.size() < 40) streams.push_back(make_stream());
  for (int digit = 1; digit <= 3; ++digit) {
    for (size_t i = 0; i < streams.size(); ++i) append_digit<<<1, 1, 0, streams[i]>>>(numbers + i, digit);
  }
  check_each(numbers.read(), [](int) { return 123; });
}

DEVICE_CASE(Streams, QueriesAnswerAndNoneIsCapturing) {
  const hipStream_t stream = make_stream(hipStreamNonBlocking);
  unsigned flags = 0;
  CHECK_OK(hipStreamGetFlags(stream, &flags));
  CHECK_EQ(flags, hipStreamNonBlocking);
  hipStreamCaptureStatus status = hipStreamCaptureStatusActive;
  CHECK_OK(hipStreamIsCapturing(stream, &status));
  CHECK_EQ(status, hipStreamCaptureStatusNone);
  hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
  CHECK_OK(hipThreadExchangeStreamCaptureMode(&mode));
  CHECK_EQ(mode, hipStreamCaptureModeGlobal);
  hipStream_t other = nullptr;
  CHECK_STATUS(hipStreamCreateWithFlags(&other, 0x40), hipErrorInvalidValue);
}

// The device's clock must have advanced by at least as long as the host is known to have held the stream.
DEVICE_CASE(Events, AreNotReadyUntilReachedAndThenSpanTheWorkBetween) {
  const hipStream_t stream = make_stream();
  const hipEvent_t start = record(stream);
  CHECK_OK(hipEventSynchronize(start));
  hold(stream);
  const hipEvent_t stop = record(stream);
  float elapsed = 0;
  CHECK_STATUS(hipEventQuery(stop), hipErrorNotReady);
  CHECK_STATUS(hipEventElapsedTime(&elapsed, start, stop), hipErrorNotReady);
  CHECK_OK(hipGetLastError());
  release_later();
  CHECK_OK(hipEventSynchronize(stop));
  CHECK_OK(hipEventQuery(stop));
  CHECK_OK(hipEventElapsedTime(&elapsed, start, stop));
  CHECK(elapsed >= 29);

  CHECK_STATUS(hipEventElapsedTime(&elapsed, start, record(stream, hipEventDisableTiming)), hipErrorInvalidHandle);
  hipEvent_t unrecorded = nullptr;
  CHECK_OK(hipEventCreate(&unrecorded));
  CHECK_OK(hipEventQuery(unrecorded));
  CHECK_STATUS(hipEventElapsedTime(&elapsed, start, unrecorded), hipErrorInvalidHandle);
}

DEVICE_CASE(Streams, UrgentOnePassesAnyNumberOfHeldOnes) {
  int least = 0, greatest = 0;
  CHECK_OK(hipDeviceGetStreamPriorityRange(&least, &greatest));
  CHECK(least == 1 && greatest == -1);
  const auto with_priority = [](int asked, int expected) {
    hipStream_t stream = nullptr;
    int priority = 9;
    CHECK_OK(hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, asked));
    CHECK_OK(hipStreamGetPriority(stream, &priority));
    CHECK_EQ(priority, expected);
    return stream;
  };
  int* number = pinned_zero();
  const hipStream_t first = with_priority(0, 0);
  hold(first);
  append_digit<<<1, 1, 0, first>>>(number, 2);
  for (int i = 0; i < 5; ++i) hold(with_priority(0, 0));
  const hipStream_t urgent = with_priority(-7, greatest);
  append_digit<<<1, 1, 0, urgent>>>(number, 1);
  CHECK_OK(hipStreamSynchronize(urgent));
  released = true;
  CHECK_OK(hipStreamSynchronize(first));
  append_digit<<<1, 1, 0, with_priority(7, least)>>>(number, 3);
  CHECK_OK(hipDeviceSynchronize());
  CHECK_EQ(*number, 123);
}

DEVICE_CASE(Streams, IsIdleOnceACopyToOrdinaryMemoryHasReturned) {
  const Buffer<int> number(1);
  const hipStream_t stream = make_stream();
  for (int digit = 1, expected = 1; digit <= 5; expected = expected * 10 + ++digit) {
    int copy = 0;
    append_digit<<<1, 1, 0, stream>>>(number, digit);
    CHECK_OK(hipMemcpyAsync(&copy, number, sizeof copy, hipMemcpyDeviceToHost, stream));
    CHECK_OK(hipStreamQuery(stream));
    CHECK_EQ(copy, expected);
  }
}

// The runtime looks only at the streams that have work, so each must be noticed again whenever it gets some.
DEVICE_CASE(Streams, NullStreamFollowsEachOfManyEveryTimeThatItWorks) {
  int* number = pinned_zero();
  std::vector<hipStream_t> streams(40);
  for (hipStream_t& stream : streams) stream = make_stream();
  for (int round = 0; round < 3; ++round) {
    released = false;
    *number = 0;
    const hipStream_t stream = streams[round == 1 ? 31 : 7];
    hold(stream);
    append_digit<<<1, 1, 0, stream>>>(number, 1);
    if (round == 2) CHECK_OK(hipStreamDestroy(stream));
    CHECK_STATUS(hipStreamQuery(nullptr), hipErrorNotReady);
    append_digit<<<1, 1>>>(number, 2);
    release_later();
    CHECK_OK(hipDeviceSynchronize());
    CHECK_OK(hipStreamQuery(nullptr));
    CHECK_EQ(*number, 12);
  }
}

}  // namespace hfb::device_test
