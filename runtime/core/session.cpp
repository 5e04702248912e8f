#include "runtime/core/session.h"

#include <algorithm>

#include "runtime/base/os/lifecycle.h"
#include "runtime/base/postponed_work.h"
#include "runtime/core/head_start.h"
#include "runtime/core/library.h"
#include "runtime/core/thread_state.h"
#include "runtime/registry/registry.h"

namespace hfb::hip {
namespace {

Origin origin_of(MemoryKind kind) {
  if (kind == MemoryKind::device) return Origin::device;
  return kind == MemoryKind::pinned ? Origin::pinned : Origin::managed;
}

Status map_for(const std::set<Device*>& peers, Memory& memory) {
  for (Device* peer : peers) HFB_CHECK(peer->map_peer_memory(memory));
  return {};
}

// Letting go of its memory ends the lease.
Allocation leased(const std::shared_ptr<Lease>& lease, std::size_t size) {
  const MemoryPool& pool = *lease->pool;
  return {
      lease->memory->bytes().first(size),
      Origin::device,
      &pool.device,
      static_cast<unsigned>(pool.coherence == Coherence::uncached ? hipDeviceMallocUncached : hipDeviceMallocDefault),
      {lease, lease->memory.get()}};
}

}  // namespace

Session::Session(const Platform& platform) : platform(platform) {
  for (Device* device : platform.devices) {
    const Context& context = *contexts_.emplace_back(std::make_unique<Context>(*device));
    context.default_pool->handle = pools.add(context.default_pool);
  }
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

Status Session::record(Stream& stream, const RecordEvent& record, bool is_external) {
  HFB_TRY(const Submitted outcome, captures.any() ? captures.record(stream, record, is_external) : Submitted::queued);
  return outcome == Submitted::queued ? run(stream, record) : Status();
}

Status Session::wait(const std::shared_ptr<Stream>& stream, const WaitForEvent& wait, bool is_external) {
  HFB_TRY(const Submitted outcome, captures.any() ? captures.wait(stream, wait, is_external) : Submitted::queued);
  return outcome == Submitted::queued ? run(*stream, wait) : Status();
}

std::optional<Allocation> Session::find_memory(const void* pointer) {
  std::optional<Allocation> ours = allocations.find(pointer);
  if (ours || !pointer || !program_shares_driver) return ours;
  for (Device* device : platform.devices) {
    const std::optional<ForeignMemory> theirs = device->find_foreign(pointer);
    // The program's other queues know nothing of the null stream, so a blocking transfer must really be done.
    if (theirs)
      return Allocation{
          .bytes = theirs->bytes, .origin = origin_of(theirs->kind), .device = device, .syncs_transfers = true};
  }
  return std::nullopt;
}

Result<std::shared_ptr<Memory>> Session::take_from_driver(Context& context, const MemoryRequest& request) {
  // A driver rounds the size up, which would wrap around.
  if (request.size > PTRDIFF_MAX) return fail(Errc::out_of_memory, "cannot allocate ", request.size, " bytes");
  HFB_TRY(std::shared_ptr<Memory> memory, with_room(context, [&] { return context.device().allocate(request); }));
  if (request.kind == MemoryKind::device) HFB_CHECK(map_for(context.peers(), *memory));
  return memory;
}

Result<void*> Session::allocate(Context& context, const MemoryRequest& request, unsigned flags) {
  HFB_TRY(std::shared_ptr<Memory> memory, take_from_driver(context, request));
  const MutableBytes bytes = memory->bytes().first(request.size);
  allocations.add({bytes, origin_of(request.kind), &context.device(), flags, std::move(memory)});
  return bytes.data();
}

Result<std::shared_ptr<Lease>> Session::grow(MemoryPool& pool, std::size_t size) {
  Context& context = context_of(pool.device);
  if (!pool.make_room(size)) {
    HFB_CHECK(context.pending_frees.finish());
    if (!pool.make_room(size)) return fail(Errc::out_of_memory, size, " more bytes would pass the pool's maxSize");
  }
  HFB_TRY(const auto memory, take_from_driver(context, {MemoryKind::device, size, pool.coherence}));
  HFB_CHECK(map_for(pool.peers(), *memory));
  return pool.adopt(memory, size);
}

Result<AllocateMemory> Session::allocate_for_graph(Context& context, std::size_t size) {
  HFB_TRY(const auto lease, grow(*context.graph_pool, size));
  Allocation allocation = leased(lease, size);
  allocation.belongs_to_graph = true;
  allocations.track(allocation);
  return AllocateMemory{std::move(allocation), size};
}

Result<FreeMemory> Session::free_in_graph(const void* pointer) {
  // A graph's own memory is not allocated until the graph runs.
  const std::optional<Allocation> own = allocations.find(pointer);
  if (own && own->belongs_to_graph && own->bytes.data() == pointer) return FreeMemory{own->bytes.data()};
  HFB_TRY(const Allocation allocation, allocations.find_freeable(pointer));
  return FreeMemory{allocation.bytes.data()};
}

Result<void*> Session::allocate_in_order(MemoryPool& pool, std::size_t size, Stream& stream) {
  Context& context = context_of(pool.device);
  HFB_TRY(const CaptureInfo capture, captures.info(stream));
  if (capture.status != hipStreamCaptureStatusNone) {
    const std::optional<Allocation> freed = captures.take_freed(stream, pool.device, size);
    HFB_TRY(const AllocateMemory work, freed ? AllocateMemory{*freed, size} : allocate_for_graph(context, size));
    HFB_CHECK(map_for(pool.peers(), *work.allocation.memory));
    HFB_CHECK(captures.add(stream, work));
    return work.allocation.bytes.data();
  }

  std::shared_ptr<Lease> lease = pool.reuse(size, stream.id());
  context.pending_frees.collect();  // only now, since it can give the stream's own blocks back to the driver
  if (!lease) lease = pool.reuse(size, stream.id());
  // Peer access may have been enabled while a block lay in the pool.
  const Status mapped = lease ? map_for(context.peers(), *lease->memory) : Status();
  if (!lease) {
    HFB_TRY(lease, grow(pool, size));
  }
  Allocation allocation = leased(lease, size);
  allocation.lease = lease.get();
  allocations.add(allocation);
  if (mapped) return allocation.bytes.data();
  std::ignore = release_in_order(allocation, stream);
  return mapped.error();
}

std::shared_ptr<MemoryPool> Session::current_pool(const Context& context) {
  hipMemPool_t handle = context.current_pool;
  if (!handle) return context.default_pool;
  Result<std::shared_ptr<MemoryPool>> pool = pools.find(handle);
  return pool ? *pool : context.default_pool;
}

Status Session::release_in_order(const Allocation& allocation, Stream& stream) {
  HFB_CHECK(stream.order());
  // No wait would cover a new event in a stream that is known to be idle.
  HFB_TRY(std::shared_ptr<Event> event, stream.has_work_beyond(0) ? stream.tail() : std::shared_ptr<Event>());
  context_of(*allocation.device).pending_frees.add(stream.id(), std::move(event), allocation.memory);
  if (allocations.remove(allocation.bytes.data()) && allocation.lease) allocation.lease->free_on(stream.id());
  return {};
}

Status Session::outlast_users(const Allocation& allocation) {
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
  return {};
}

Status Session::release(const Allocation& allocation) {
  HFB_CHECK(outlast_users(allocation));
  if (!allocations.remove(allocation.bytes.data())) return fail(Errc::invalid_argument, "another thread has freed it");
  return {};
}

bool Session::is_busy() const {
  return std::ranges::any_of(contexts_, [](const auto& context) { return context->is_busy(); });
}

Status Session::reset(Context& context) {
  Device& device = context.device();
  HFB_CHECK(context.synchronize());
  captures.abandon([&](const Stream& stream) { return &stream.context() == &context; });
  streams.remove_if([&](const Stream& stream) { return &stream.context() == &context; });
  events.remove_if([&](const EventSlot& event) { return &event.device == &device; });
  functions.remove_if([&](const Function& function) { return &function.device == &device; });
  modules.remove_if([&](const ModuleSlot& module) { return &module.device == &device; });
  for (const auto& library : libraries.all()) library->unload_from(device);
  registry().reset(device);
  attachments.close_all(device);
  textures.forget(device);
  for (const Allocation& allocation : allocations.owned_by(device)) HFB_CHECK(release(allocation));
  for (const auto& other : contexts_) {
    other->remove_peer(device);
    context.remove_peer(other->device());
  }
  context.collect_finished();
  pools.remove_if(
      [&](const MemoryPool& pool) { return &pool.device == &device && &pool != context.default_pool.get(); });
  context.default_pool->trim(0);
  context.reset_settings();
  return {};
}

Result<Session*> open_session_slowly() {
  if (!session_if_open() && process_stage() == Stage::running) start_inflating_ahead();
  HFB_TRY(const Platform* opened, platform());
  static Session* const session = existing_session = new Session(*opened);
  if (has_postponed_work) [[unlikely]]
    run_postponed_work();
  return session;
}

}  // namespace hfb::hip
