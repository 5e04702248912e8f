// The event calls.

#include <bit>

#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

Result<std::shared_ptr<EventSlot>> event_to_ask(Session& session, hipEvent_t handle) {
  HFB_TRY(auto slot, session.events.find(handle));
  HFB_CHECK(session.captures.check_may_ask(slot));
  return slot;
}

Result<EventSlot::Recording> timed_recording(Session& session, hipEvent_t handle) {
  HFB_TRY(const auto slot, event_to_ask(session, handle));
  if (slot->flags & hipEventDisableTiming) return fail(Errc::invalid_handle, "an event was created without timing");
  EventSlot::Recording recording = slot->get();
  if (!recording.event) return fail(Errc::invalid_handle, "an event has not been recorded");
  return recording;
}

Status record_event(Session& session, hipEvent_t event, hipStream_t stream, bool is_external = false) {
  HFB_TRY(auto slot, session.events.find(event));
  HFB_TRY(const auto target, session.stream(stream));
  return session.record(*target, {event, std::move(slot)}, is_external);
}

}  // namespace

hipError_t hipEventCreate(hipEvent_t* event) { return hipEventCreateWithFlags(event, hipEventDefault); }

// Every event releases to the whole system, which meets the weaker scopes too.
hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    constexpr unsigned kScopes = hipEventDisableSystemFence | hipEventReleaseToDevice | hipEventReleaseToSystem;
    constexpr unsigned kKnown = kScopes | hipEventBlockingSync | hipEventDisableTiming | hipEventInterprocess;
    HFB_CHECK(require_outputs(event));
    HFB_CHECK(require(!(flags & ~kKnown) && std::popcount(flags & kScopes) <= 1, "unknown or conflicting flags"));
    HFB_CHECK(require(!(flags & hipEventInterprocess) || (flags & hipEventDisableTiming),
                      "an interprocess event cannot be timed"));
    HFB_TRY(auto shared, (flags & hipEventInterprocess) && SharedSegment::exists() ? SharedEvent::create() : nullptr);
    return store(event,
                 session.events.add(std::make_shared<EventSlot>(session.current().device(), flags, std::move(shared))));
  });
}

hipError_t hipEventDestroy(hipEvent_t event) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(session.events.remove(event));
    return {};
  });
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  return entry(__func__, [&](Session& session) { return record_event(session, event, stream); });
}

// The one flag matters only to a capture.
hipError_t hipEventRecordWithFlags(hipEvent_t event, hipStream_t stream, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(flags == hipEventRecordDefault || flags == hipEventRecordExternal, "unknown flags"));
    return record_event(session, event, stream, flags == hipEventRecordExternal);
  });
}

hipError_t hipEventQuery(hipEvent_t event) {
  return waiting_entry(__func__, [&](Session& session) -> Status {
    if (!session.captures.any() && session.events.holds_for(event, &EventSlot::is_known_complete)) return {};
    HFB_TRY(const auto slot, event_to_ask(session, event));
    return require_done(slot->query());
  });
}

hipError_t hipEventSynchronize(hipEvent_t event) {
  return waiting_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto slot, event_to_ask(session, event));
    const EventSlot::Recording recording = slot->get();
    HFB_CHECK(recording.synchronize());
    if (recording.device) session.context_of(*recording.device).pending_frees.collect();
    return {};
  });
}

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require_outputs(milliseconds));
    HFB_TRY(const auto first, timed_recording(session, start));
    HFB_TRY(const auto second, timed_recording(session, stop));
    if (first.device != second.device) return fail(Errc::invalid_handle, "the events were recorded on two devices");
    HFB_CHECK(require_done(first.query()));
    HFB_CHECK(require_done(second.query()));
    HFB_TRY(const auto from, first.event->timestamp());
    HFB_TRY(const auto to, second.event->timestamp());
    return store(milliseconds, std::chrono::duration<float, std::milli>(to - from).count());
  });
}
