// Allocating, registering and freeing memory.

#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

MemoryKind kind_for(Origin origin) {
  if (origin == Origin::device) return MemoryKind::device;
  return origin == Origin::pinned ? MemoryKind::pinned : MemoryKind::managed;
}

Status allocate(Session& session, Context& context, void** pointer, std::size_t size, Origin origin,
                unsigned flags = 0) {
  HFB_CHECK(store(pointer, nullptr));
  if (size == 0) return {};
  // A driver rounds the size up, which would wrap around.
  if (size > PTRDIFF_MAX) return fail(Errc::out_of_memory, "cannot allocate ", size, " bytes");
  context.tidy();
  context.active = true;
  Device& device = context.device();
  auto allocated = device.allocate(kind_for(origin), size);
  if (!allocated && allocated.error().code == Errc::out_of_memory) {
    // A loop of hipMallocAsync and hipFreeAsync can run far ahead of the device.
    HFB_CHECK(context.finish_frees());
    allocated = device.allocate(kind_for(origin), size);
  }
  HFB_TRY(const std::shared_ptr<Memory> memory, std::move(allocated));
  const MutableBytes bytes = memory->bytes().first(size);
  if (origin == Origin::device) {
    for (Device* peer : context.peers()) HFB_CHECK(peer->map_peer_memory(*memory));
  }
  HFB_CHECK(session.allocations.add({bytes, origin, &device, flags, memory}));
  return store(pointer, bytes.data());
}

Result<Allocation> find_freeable(Session& session, const void* pointer) {
  const std::optional<Allocation> allocation = session.allocations.find_start(pointer);
  if (!allocation || allocation->origin == Origin::registered) {
    return fail(Errc::invalid_argument, hex(pointer), " is not the start of an allocation");
  }
  return *allocation;
}

}  // namespace

hipError_t hipMalloc(void** pointer, size_t size) {
  return entry(__func__,
               [&](Session& session) { return allocate(session, session.current(), pointer, size, Origin::device); });
}

// The flags ask for memory that is coherent with the host while a kernel runs, which managed memory is.
hipError_t hipExtMallocWithFlags(void** pointer, size_t size, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    constexpr unsigned kLastFlag = 3;
    HFB_CHECK(require(flags <= kLastFlag, "unknown flags"));
    const Origin origin = flags == hipDeviceMallocDefault ? Origin::device : Origin::managed;
    return allocate(session, session.current(), pointer, size, origin, flags);
  });
}

hipError_t hipMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(store(pitch, align_up(width, kPitchAlignment)));
    std::size_t size = 0;
    if (*pitch < width || __builtin_mul_overflow(*pitch, height, &size)) size = SIZE_MAX;
    return allocate(session, session.current(), pointer, size, Origin::device);
  });
}

HFB_EXPORT hipError_t hipMemAllocPitch(void** pointer, size_t* pitch, size_t width, size_t height, unsigned) {
  return hipMallocPitch(pointer, pitch, width, height);
}

hipError_t hipMallocManaged(void** pointer, size_t size, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(size > 0, "the size is 0"));
    HFB_CHECK(require(flags == hipMemAttachGlobal || flags == hipMemAttachHost, "unknown flags"));
    return allocate(session, session.current(), pointer, size, Origin::managed, flags);
  });
}

// Memory that exists at once is there in time for any point of the stream.
hipError_t hipMallocAsync(void** pointer, size_t size, hipStream_t stream) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto target, session.stream(stream));
    return allocate(session, target->context(), pointer, size, Origin::device);
  });
}

hipError_t hipHostMalloc(void** pointer, size_t size, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    constexpr unsigned kBoth = hipHostMallocCoherent | hipHostMallocNonCoherent;
    HFB_CHECK(require((flags & kBoth) != kBoth, "memory cannot be both coherent and non-coherent"));
    return allocate(session, session.current(), pointer, size, Origin::pinned, flags);
  });
}

hipError_t hipHostAlloc(void** pointer, size_t size, unsigned flags) { return hipHostMalloc(pointer, size, flags); }
hipError_t hipMallocHost(void** pointer, size_t size) { return hipHostMalloc(pointer, size); }
HFB_EXPORT hipError_t hipMemAllocHost(void** pointer, size_t size) { return hipHostMalloc(pointer, size); }

hipError_t hipFree(void* pointer) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    if (!pointer) return {};
    HFB_TRY(const Allocation allocation, find_freeable(session, pointer));
    return session.release(allocation);
  });
}

hipError_t hipHostFree(void* pointer) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    if (!pointer) return {};
    HFB_TRY(const Allocation allocation, find_freeable(session, pointer));
    HFB_CHECK(require(allocation.origin != Origin::device, "this is device memory, which hipFree frees"));
    return session.release(allocation);
  });
}

hipError_t hipFreeHost(void* pointer) { return hipHostFree(pointer); }

hipError_t hipFreeAsync(void* pointer, hipStream_t stream) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto target, session.stream(stream));
    if (!pointer) return {};
    HFB_TRY(const Allocation allocation, find_freeable(session, pointer));
    HFB_TRY(std::shared_ptr<Event> event, target->record());
    target->context().free_after(std::move(event), allocation.memory);
    session.allocations.remove(pointer);
    return {};
  });
}

hipError_t hipHostRegister(void* host, size_t size, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(host && size > 0 && fits(address_of(host), size, PTRDIFF_MAX), "the range is null or empty"));
    if (session.allocations.find(host)) return fail(Errc::already_registered, hex(host), " is already known");
    Device& device = session.current().device();
    Allocation allocation{{static_cast<std::byte*>(host), size}, Origin::registered, &device, flags};
    // Where the driver cannot map it, copies still work, and only asking for a device pointer fails.
    if (auto pinned = device.pin(allocation.bytes)) {
      allocation.memory = *std::move(pinned);
    } else if (pinned.error().code != Errc::unsupported) {
      return pinned.error();
    }
    HFB_CHECK(session.allocations.add(allocation));
    if (allocation.memory && allocation.memory->bytes().data() != host) {
      session.allocations.lend(allocation.memory->bytes(), Origin::pinned, device, allocation.memory);
    }
    return {};
  });
}

hipError_t hipHostUnregister(void* host) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(host, "the pointer is null"));
    const std::optional<Allocation> allocation = session.allocations.find_start(host);
    if (!allocation || allocation->origin != Origin::registered) {
      return fail(Errc::not_registered, hex(host), " is not the start of registered memory");
    }
    return session.release(*allocation);
  });
}

hipError_t hipMemGetInfo(size_t* available, size_t* total) {
  return entry(__func__, [&](Session& session) -> Status {
    Context& context = session.current();
    Device& device = context.device();
    context.tidy();
    std::optional<std::uint64_t> free = device.free_memory();
    if (!free) {
      free = device.info().total_memory;
      for (const Allocation& allocation : session.allocations.owned_by(device)) {
        if (allocation.origin == Origin::device) *free -= std::min<std::uint64_t>(*free, allocation.bytes.size());
      }
    }
    if (available) *available = *free;
    if (total) *total = device.info().total_memory;
    return {};
  });
}
