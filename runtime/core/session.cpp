#include "runtime/core/session.h"

#include <algorithm>

#include "runtime/base/os/lifecycle.h"
#include "runtime/base/postponed_work.h"
#include "runtime/core/thread_state.h"
#include "runtime/registry/registry.h"

namespace hfb::hip {
namespace {

constinit std::atomic<Session*> existing_session = nullptr;

Origin origin_of(MemoryKind kind) {
  if (kind == MemoryKind::device) return Origin::device;
  return kind == MemoryKind::pinned ? Origin::pinned : Origin::managed;
}

}  // namespace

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
  if (names_null_stream(handle)) return current().null_stream();
  if (handle != hipStreamPerThread) return streams.find(handle);
  ThreadState& thread = thread_state();
  std::shared_ptr<Stream>& own = thread.streams[thread.device];
  if (!own) {
    HFB_TRY(own, current().create_stream(hipStreamDefault));
  }
  return own;
}

Result<void*> Session::allocate(Context& context, const MemoryRequest& request, unsigned flags) {
  // A driver rounds the size up, which would wrap around.
  if (request.size > PTRDIFF_MAX) return fail(Errc::out_of_memory, "cannot allocate ", request.size, " bytes");
  context.collect_finished();
  context.active = true;
  Device& device = context.device();
  auto allocated = device.allocate(request);
  if (!allocated && allocated.error().code == Errc::out_of_memory) {
    // A loop of hipMallocAsync and hipFreeAsync can run far ahead of the device.
    HFB_CHECK(context.pending_frees.finish());
    allocated = device.allocate(request);
  }
  HFB_TRY(const std::shared_ptr<Memory> memory, std::move(allocated));
  const MutableBytes bytes = memory->bytes().first(request.size);
  if (request.kind == MemoryKind::device) {
    for (Device* peer : context.peers()) HFB_CHECK(peer->map_peer_memory(*memory));
  }
  allocations.add({bytes, origin_of(request.kind), &device, flags, memory});
  return bytes.data();
}

Status Session::release_in_order(const Allocation& allocation, Stream& stream) {
  HFB_CHECK(stream.order());
  HFB_TRY(std::shared_ptr<Event> event, stream.tail());
  context_of(*allocation.device).pending_frees.add(stream.id(), std::move(event), allocation.memory);
  allocations.remove(allocation.bytes.data());
  return {};
}

Status Session::release(const Allocation& allocation) {
  Context& owner = context_of(*allocation.device);
  const bool may_wait = !holds_loader_lock();
  if (may_wait) HFB_CHECK(owner.synchronize());
  // Any other device's stream can be using it too, and the failure of that device is not this call's.
  for (const auto& other : contexts_) {
    if (may_wait && other.get() == &owner) continue;
    if (may_wait && allocation.origin != Origin::device) std::ignore = other->wait();
    // The program's own memory cannot be kept from it.
    if (may_wait && allocation.origin == Origin::registered) continue;
    for (const auto& stream : other->busy_streams()) {
      if (const auto tail = stream->tail()) {
        owner.pending_frees.add(stream->id(), *tail, allocation.memory);
      } else if (tail.error().code == Errc::out_of_memory ||
                 allocation.id <= other->last_allocation_before_loss(allocations.newest_id())) {
        // One queue's failure does not stop the others of its device, and nothing will tell when they have ended.
        std::ignore = new std::shared_ptr<Memory>(allocation.memory);
        break;
      }
    }
  }
  if (!allocations.remove(allocation.bytes.data())) return fail(Errc::invalid_argument, "another thread has freed it");
  return {};
}

bool Session::is_busy() const {
  return std::ranges::any_of(contexts_, [](const auto& context) { return context->is_busy(); });
}

Status Session::reset(Context& context) {
  Device& device = context.device();
  HFB_CHECK(context.synchronize());
  streams.remove_if([&](const Stream& stream) { return &stream.context() == &context; });
  events.remove_if([&](const EventSlot& event) { return &event.device == &device; });
  functions.remove_if([&](const Function& function) { return &function.device == &device; });
  modules.remove_if([&](const ModuleSlot& module) { return &module.device == &device; });
  registry().reset(device);
  for (const Allocation& allocation : allocations.owned_by(device)) HFB_CHECK(release(allocation));
  for (const auto& other : contexts_) {
    other->remove_peer(device);
    context.remove_peer(other->device());
  }
  context.collect_finished();
  context.reset_settings();
  return {};
}

Result<Session*> open_session() {
  HFB_TRY(const Platform* opened, platform());
  static Session* const session = existing_session = new Session(*opened);
  if (has_postponed_work) [[unlikely]]
    run_postponed_work();
  return session;
}

Session* session_if_open() { return existing_session; }

}  // namespace hfb::hip
