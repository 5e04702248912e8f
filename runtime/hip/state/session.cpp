#include "runtime/hip/state/session.h"

#include "runtime/hip/state/thread_state.h"
#include "runtime/registry/registry.h"

namespace hfb::hip {

Session::Session(const Platform& platform) : platform(platform) {
  for (Device* device : platform.devices) contexts_.push_back(std::make_unique<Context>(*device));
}

Result<Context*> Session::context(int ordinal) const {
  if (ordinal < 0 || ordinal >= device_count()) {
    return fail(Errc::invalid_device, "there is no device ", ordinal, "; the last is ", device_count() - 1);
  }
  return contexts_[static_cast<std::size_t>(ordinal)].get();
}

Context& Session::current() const { return *contexts_[static_cast<std::size_t>(thread_state().device)]; }

Result<std::shared_ptr<Stream>> Session::stream(hipStream_t handle) {
  if (handle == nullptr || handle == hipStreamLegacy) {
    HFB_TRY(Stream * null, current().null_stream());
    return std::shared_ptr<Stream>(std::shared_ptr<void>(), null);  // it is never destroyed, so nothing is counted
  }
  if (handle != hipStreamPerThread) return streams.find(handle);
  ThreadState& thread = thread_state();
  std::shared_ptr<Stream>& own = thread.streams[thread.device];
  if (!own) {
    HFB_TRY(own, current().create_stream(hipStreamDefault));
  }
  return own;
}

Status Session::synchronize_users(const Allocation& allocation) {
  // Any device's stream can be copying to or from it, and waiting for an idle one costs nothing. The failure of
  // another device is no reason to keep the memory.
  for (const auto& context : contexts_) {
    if (&context->device() != allocation.device) std::ignore = context->synchronize();
  }
  return context_of(*allocation.device).synchronize();
}

Status Session::reset(Context& context) {
  Device& device = context.device();
  HFB_CHECK(synchronize_users({{}, Origin::device, &device}));
  streams.remove_if([&](const Stream& stream) { return &stream.context() == &context; });
  events.remove_if([&](const EventSlot& event) { return &event.device == &device; });
  functions.remove_if([&](const Function& function) { return &function.device == &device; });
  modules.remove_if([&](const ModuleSlot& module) { return &module.device == &device; });
  registry().reset(device);
  allocations.remove_all(device);
  for (const auto& other : contexts_) {
    other->remove_peer(device);
    context.remove_peer(other->device());
  }
  context.tidy();
  context.reset_settings();
  return {};
}

Result<Session*> open_session() {
  HFB_TRY(const Platform* opened, platform());
  static Session* const session = new Session(*opened);
  return session;
}

}  // namespace hfb::hip
