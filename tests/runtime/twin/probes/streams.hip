// Streams, events and host functions.

#include <atomic>

#include "probe.h"

namespace {

void do_nothing(void*) {}
void do_nothing_more(hipStream_t, hipError_t, void*) {}

void probe_creation() {
  PROBE(hipStreamCreate, "no result", nullptr);
  PROBE(hipStreamCreateWithFlags, "no result", nullptr, 0);
  PROBE(hipStreamCreateWithFlags, "unknown flag", out<hipStream_t>(), kUnknownFlag);
  PROBE(hipStreamCreateWithPriority, "no result", nullptr, 0, 0);
  PROBE(hipStreamCreateWithPriority, "unknown flag", out<hipStream_t>(), kUnknownFlag, 0);
  PROBE(hipDeviceGetStreamPriorityRange, "result", out<int>(), out<int>());
  PROBE(hipDeviceGetStreamPriorityRange, "no result", nullptr, nullptr);
  for (const int priority : {-9, -1, 0, 1, 9}) {
    hipStream_t stream;
    must(hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, priority));
    PROBE(hipStreamGetPriority, "asked for " + text_of(priority), stream, out<int>());
    PROBE(hipStreamGetFlags, "with priority " + text_of(priority), stream, out<unsigned>());
    PROBE(hipStreamDestroy, "with priority " + text_of(priority), stream);
  }
  PROBE(hipStreamDestroy, "null stream", nullptr);
  PROBE(hipStreamDestroy, "legacy stream", hipStreamLegacy);
  PROBE(hipStreamDestroy, "thread's stream", hipStreamPerThread);
  PROBE(hipStreamDestroy, undefined("destroyed stream"), destroyed_stream());
}

// For a call that takes a stream, a place for a T, and `rest`.
template <class T>
auto stream_query(const Fixtures& with, auto... rest) {
  return [&with, rest...](auto probe) {
    for_each_stream(with, [&](const std::string& what, hipStream_t stream) { probe(what, stream, out<T>(), rest...); });
    probe("no result", with.stream, nullptr, rest...);
  };
}

void probe_queries(const Fixtures& with) {
  using Status = hipStreamCaptureStatus;
  WITH_TWIN(stream_query<unsigned>(with), hipStreamGetFlags);
  WITH_TWIN(stream_query<int>(with), hipStreamGetPriority);
  WITH_TWIN(stream_query<Status>(with), hipStreamIsCapturing);
  WITH_TWIN(stream_query<Status>(with, nullptr), hipStreamGetCaptureInfo);
  WITH_TWIN(stream_query<Status>(with, nullptr, nullptr, nullptr, nullptr), hipStreamGetCaptureInfo_v2);
  stream_query<int>(with)(CALL(hipStreamGetDevice));
  for_each_stream(with, [](const std::string& what, hipStream_t stream) {
    OBSERVE(hipGetStreamDeviceId, what, hipGetStreamDeviceId(stream));
    PROBE(hipStreamGetId, what, stream, ignored<unsigned long long>());
  });
  PROBE(hipStreamGetId, "no result", with.stream, nullptr);
  for (const int number : {2, 3, 0}) {
    auto* mode = out<hipStreamCaptureMode>();
    *mode = static_cast<hipStreamCaptureMode>(number);
    PROBE(hipThreadExchangeStreamCaptureMode, "mode " + text_of(number), mode);
  }
  PROBE(hipThreadExchangeStreamCaptureMode, "no mode", nullptr);
}

void probe_commands(const Fixtures& with) {
  const auto on_each = [&](auto... rest) {
    return [&with, rest...](auto probe) {
      for_each_stream(with, [&](const std::string& what, hipStream_t stream) { probe(what, stream, rest...); });
    };
  };
  WITH_TWIN(on_each(), hipStreamSynchronize);
  WITH_TWIN(on_each(), hipStreamQuery);
  WITH_TWIN(on_each(with.event, 0U), hipStreamWaitEvent);
  WITH_TWIN(on_each(do_nothing, nullptr), hipLaunchHostFunc);
  WITH_TWIN(on_each(do_nothing_more, nullptr, 0U), hipStreamAddCallback);
  PROBE(hipLaunchHostFunc, "no function", with.stream, nullptr, nullptr);
  PROBE(hipStreamAddCallback, "no function", with.stream, nullptr, nullptr, 0);
  PROBE(hipStreamAddCallback, "unknown flag", with.stream, do_nothing_more, nullptr, kUnknownFlag);
  PROBE(hipStreamWaitEvent, "no event", with.stream, nullptr, 0);
  PROBE(hipStreamWaitEvent, "unknown flag", with.stream, with.event, kUnknownFlag);
  PROBE(hipStreamWaitEvent, "external", with.stream, with.event, hipEventWaitExternal);
  PROBE(hipStreamWaitEvent, undefined("destroyed event"), with.stream, destroyed_event(), 0);
  must(hipDeviceSynchronize());
}

hipEvent_t recorded_event(unsigned flags = 0) {
  hipEvent_t event;
  must(hipEventCreateWithFlags(&event, flags));
  must(hipEventRecord(event, nullptr));
  must(hipEventSynchronize(event));
  return event;
}

void probe_events(const Fixtures& with) {
  PROBE(hipEventCreate, "no result", nullptr);
  PROBE(hipEventCreateWithFlags, "no result", nullptr, 0);
  for (const unsigned flags : {1U, 2U, 3U, 4U, kUnknownFlag, 0x20000000U, 0x40000000U, 0x80000000U, 0xc0000000U}) {
    PROBE(hipEventCreateWithFlags, "flags " + text_of(flags), out<hipEvent_t>(), flags);
  }
  hipEvent_t fresh;
  must(hipEventCreate(&fresh));
  must(hipSetDevice(1));
  const hipEvent_t foreign = recorded_event();
  const hipEvent_t borrowed = recorded_event();
  must(hipSetDevice(0));

  const auto records = [&](auto probe, auto... rest) {
    for_each_stream(with,
                    [&](const std::string& what, hipStream_t stream) { probe(what, with.event, stream, rest...); });
    probe("no event", nullptr, with.stream, rest...);
    probe("another device's event", borrowed, with.stream, rest...);
    probe(undefined("destroyed event"), destroyed_event(), with.stream, rest...);
  };
  WITH_TWIN(records, hipEventRecord);
  records(CALL(hipEventRecordWithFlags), 0U);
  PROBE(hipEventRecordWithFlags, "external", with.event, with.stream, hipEventRecordExternal);
  PROBE(hipEventRecordWithFlags, "unknown flag", with.event, with.stream, kUnknownFlag);
  PROBE(hipStreamWaitEvent, "another device's event", with.stream, foreign, 0);
  must(hipDeviceSynchronize());

  float* time = ignored<float>();
  const hipEvent_t done = recorded_event();
  PROBE(hipEventElapsedTime, "ordinary", time, done, recorded_event());
  PROBE(hipEventElapsedTime, "one event", out<float>(), done, done);
  PROBE(hipEventElapsedTime, "no result", nullptr, done, done);
  PROBE(hipEventElapsedTime, "no event", time, done, nullptr);
  PROBE(hipEventElapsedTime, "never recorded", time, done, fresh);
  PROBE(hipEventElapsedTime, "without timing", time, done, recorded_event(hipEventDisableTiming));
  PROBE(hipEventElapsedTime, "two devices", time, done, foreign);
  PROBE(hipEventElapsedTime, undefined("destroyed event"), time, done, destroyed_event());

  const auto uses = [&](auto probe) {
    probe("never recorded", fresh);
    probe("complete", done);
    probe("no event", nullptr);
  };
  uses(CALL(hipEventQuery));
  uses(CALL(hipEventSynchronize));
  uses(CALL(hipEventDestroy));
  PROBE(hipEventQuery, undefined("destroyed event"), destroyed_event());
  PROBE(hipEventSynchronize, undefined("destroyed event"), destroyed_event());
  PROBE(hipEventDestroy, "twice", destroyed_event());
}

void probe_pending_work(const Fixtures& with) {
  static std::atomic<bool> open = false;
  const hipEvent_t done = recorded_event();
  must(hipLaunchHostFunc(with.stream, [](void*) { open.wait(false); }, nullptr));
  must(hipEventRecord(with.event, with.stream));
  PROBE(hipStreamQuery, "pending", with.stream);
  PROBE(hipStreamQuery, "null stream, with another pending", nullptr);
  PROBE(hipEventQuery, "pending", with.event);
  PROBE(hipEventElapsedTime, "pending", ignored<float>(), done, with.event);
  open = true;
  open.notify_one();
  must(hipDeviceSynchronize());
}

}  // namespace

void probe_streams() {
  const Fixtures with;
  probe_queries(with);
  probe_commands(with);
  probe_events(with);
  probe_pending_work(with);
  probe_creation();
}
