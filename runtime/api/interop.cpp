// The driver's handles, to and from a program that calls the driver beside HIP.

#include <algorithm>
#include <set>

#include "runtime/api/api_entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

hfb_native native_of(const Session& session, const Device& device) {
  program_shares_driver = true;
  const NativeHandles handles = device.native_handles();
  return {0, session.platform.backend_name.c_str(), handles.context, handles.device};
}

// The device on which the program says that its queue or event lives.
Result<Context*> find_owner(const Session& session, const hfb_native& native) {
  HFB_CHECK(require(native.backend, "the struct is null, or names no backend"));
  if (native.backend != session.platform.backend_name) {
    return fail(Errc::invalid_handle, "the handle is of the backend ", printable(native.backend), ", and HIP runs on ",
                session.platform.backend_name, ". Call hfb_start_on before any HIP call.");
  }
  bool knows_context = false;
  for (const Device* device : session.platform.devices) {
    const NativeHandles ours = device->native_handles();
    knows_context |= ours.context == native.context;
    if (ours.context != native.context || ours.device != native.device) continue;
    program_shares_driver = true;
    return &session.context_of(*device);
  }
  if (knows_context) return fail(Errc::invalid_handle, "HIP does not use the device ", hex(native.device));
  return fail(Errc::invalid_handle, "the handle is of the context ", hex(native.context),
              ", which is not HIP's. Call hfb_start_on before any HIP call, or take the context from ",
              "hfb_get_native_device.");
}

Result<Ownership> ownership_of(int flag) {
  HFB_CHECK(
      require(flag == HFB_BORROW || flag == HFB_TAKE_OVER, "the ownership is neither HFB_BORROW nor HFB_TAKE_OVER"));
  return flag == HFB_BORROW ? Ownership::borrowed : Ownership::handed_over;
}

}  // namespace

hfb_status hfb_start_on(const char* backend, uint64_t context, const uint64_t* devices, size_t count, int* started) {
  return api_entry(__func__, [&]() -> Status {
    HFB_CHECK(require(backend && devices && count > 0, "the backend is null, or there is no device"));
    const std::span listed(devices, count);
    const std::set distinct(listed.begin(), listed.end());
    HFB_CHECK(require(distinct.size() == count && !distinct.contains(0), "a device is null, or is listed twice"));
    HFB_TRY(const bool is_first, start_platform_in(backend, {context, listed}));
    program_shares_driver = true;
    if (started) *started = is_first;
    return {};
  });
}

hfb_status hfb_get_native_device(int device, hfb_native* native) {
  return api_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const Context* context, session.context(device));
    return store_sized(native, native_of(session, context->device()));
  });
}

hfb_status hfb_get_native_stream(hipStream_t handle, hfb_native* native) {
  return api_entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(store_sized(native, {}));
    HFB_TRY(const auto stream, session.stream(handle));
    HFB_CHECK(session.captures.check_may_run(*stream));
    HFB_TRY(const NativeQueue queue, stream->share());
    hfb_native answer = native_of(session, stream->context().device());
    answer.queue = static_cast<std::uint64_t>(queue);
    return store_sized(native, answer);
  });
}

hfb_status hfb_get_native_event(hipEvent_t handle, hfb_native* native) {
  return api_entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(store_sized(native, {}));
    HFB_TRY(const auto slot, session.events.find(handle));
    HFB_CHECK(session.captures.check_may_ask(slot));
    const EventSlot::Recording recording = slot->get();
    if (!recording.event) return fail(Errc::invalid_handle, "the event has not been recorded");
    HFB_TRY(const NativeEvent event, recording.event->native_handle());
    hfb_native answer = native_of(session, *recording.device);
    answer.event = static_cast<std::uint64_t>(event);
    return store_sized(native, answer);
  });
}

hfb_status hfb_wrap_queue(const hfb_native* given, int flag, hipStream_t* stream) {
  return api_entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require_outputs(stream));
    HFB_TRY(const hfb_native native, fetch_sized(given));
    HFB_TRY(const Ownership ownership, ownership_of(flag));
    HFB_TRY(Context * context, find_owner(session, native));
    HFB_CHECK(require(native.queue != 0, "the queue is null"));
    HFB_TRY(auto adopted, context->adopt_stream(NativeQueue{native.queue}, ownership));
    return store(stream, session.streams.add(std::move(adopted)));
  });
}

hfb_status hfb_wrap_event(const hfb_native* given, int flag, hipEvent_t* event) {
  return api_entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require_outputs(event));
    HFB_TRY(const hfb_native native, fetch_sized(given));
    HFB_TRY(const Ownership ownership, ownership_of(flag));
    HFB_TRY(const Context* context, find_owner(session, native));
    HFB_CHECK(require(native.event != 0, "the event is null"));
    HFB_TRY(auto adopted, context->device().adopt_event(NativeEvent{native.event}, ownership));
    return store(event, session.events.add(std::make_shared<EventSlot>(context->device(), std::move(adopted))));
  });
}
