// Allocating, registering and freeing memory.

#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

Status allocate(Session& session, Context& context, void** pointer, const MemoryRequest& request, unsigned flags = 0) {
  HFB_CHECK(store(pointer, nullptr));
  if (request.size == 0) return {};
  HFB_CHECK(session.captures.check_unsafe_call());
  HFB_TRY(*pointer, session.allocate(context, request, flags));
  return {};
}

Result<MemoryRequest> request_with_flags(std::size_t size, unsigned flags) {
  switch (flags) {
    case hipDeviceMallocDefault: return MemoryRequest{MemoryKind::device, size};
    case hipDeviceMallocFinegrained: return MemoryRequest{MemoryKind::device, size, Coherence::fine};
    case hipDeviceMallocUncached: return MemoryRequest{MemoryKind::device, size, Coherence::uncached};
    case hipDeviceMallocContiguous: return MemoryRequest{.kind = MemoryKind::device, .size = size, .contiguous = true};
    case hipMallocSignalMemory:
      HFB_CHECK(require(size == sizeof(std::uint64_t), "signal memory has 8 bytes"));
      return MemoryRequest{MemoryKind::pinned, size, Coherence::fine};
    default: return fail(Errc::invalid_argument, "unknown flags");
  }
}

Result<Coherence> host_coherence(bool coarse, bool fine, bool uncached) {
  HFB_CHECK(require(coarse + fine + uncached <= 1, "memory is only one of coherent, non-coherent and uncached"));
  if (uncached) return Coherence::uncached;
  return coarse ? Coherence::coarse : fine ? Coherence::fine : Coherence::usual;
}

// Each of the calls frees every kind of memory.
hipError_t free_memory(const char* call, void* pointer) {
  return cleanup_entry(call, [&](Session& session) -> Status {
    if (!pointer) return {};
    HFB_CHECK(session.captures.check_unsafe_call());
    HFB_TRY(const Allocation allocation, session.allocations.find_freeable(pointer));
    return session.release(allocation);
  });
}

}  // namespace

hipError_t hipMalloc(void** pointer, size_t size) {
  return entry(__func__, [&](Session& session) {
    return allocate(session, session.current(), pointer, {MemoryKind::device, size});
  });
}

hipError_t hipExtMallocWithFlags(void** pointer, size_t size, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const MemoryRequest request, request_with_flags(size, flags));
    return allocate(session, session.current(), pointer, request, flags);
  });
}

hipError_t hipMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(store(pitch, align_up(width, kPitchAlignment)));
    HFB_CHECK(require(*pitch >= width, "the width is too large"));
    std::size_t size = 0;
    if (__builtin_mul_overflow(*pitch, height, &size)) size = SIZE_MAX;
    return allocate(session, session.current(), pointer, {MemoryKind::device, size});
  });
}

hipError_t hipMalloc3D(hipPitchedPtr* pointer, hipExtent extent) {
  if (!pointer) return entry(__func__, [&] { return require_outputs(pointer); });
  std::size_t rows = 0;
  if (__builtin_mul_overflow(extent.height, extent.depth, &rows)) rows = SIZE_MAX;
  *pointer = {nullptr, 0, extent.width, extent.height};
  return hipMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, rows);
}

hipError_t hipMemAllocPitch(void** pointer, size_t* pitch, size_t width, size_t height, unsigned element_size) {
  if (width == 0 || height == 0 || (element_size != 4 && element_size != 8 && element_size != 16)) {
    return entry(__func__,
                 [] { return require(false, "the size is 0, or an element has other than 4, 8 or 16 bytes"); });
  }
  return hipMallocPitch(pointer, pitch, width, height);
}

hipError_t hipMallocManaged(void** pointer, size_t size, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(size > 0, "the size is 0"));
    HFB_CHECK(require(flags == hipMemAttachGlobal || flags == hipMemAttachHost, "unknown flags"));
    return allocate(session, session.current(), pointer, {MemoryKind::managed, size});
  });
}

hipError_t hipHostMalloc(void** pointer, size_t size, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const Coherence coherence, host_coherence(flags & hipHostMallocNonCoherent, flags & hipHostMallocCoherent,
                                                      flags & hipHostMallocUncached));
    return allocate(session, session.current(), pointer, {MemoryKind::pinned, size, coherence}, flags);
  });
}

// Since HIP 6 it takes fewer flags than hipHostMalloc.
hipError_t hipHostAlloc(void** pointer, size_t size, unsigned flags) {
  constexpr unsigned kKnown =
      hipHostMallocPortable | hipHostMallocMapped | hipHostMallocWriteCombined | hipHostMallocUncached;
  if (!(flags & ~kKnown) || release() == Release::v5) return hipHostMalloc(pointer, size, flags);
  return entry(__func__, [] { return require(false, "these flags are unknown, or only for hipHostMalloc"); });
}

hipError_t hipMallocHost(void** pointer, size_t size) { return hipHostMalloc(pointer, size); }
hipError_t hipMemAllocHost(void** pointer, size_t size) { return hipHostMalloc(pointer, size); }

hipError_t hipFree(void* pointer) { return free_memory(__func__, pointer); }
hipError_t hipHostFree(void* pointer) { return free_memory(__func__, pointer); }
hipError_t hipFreeHost(void* pointer) { return hipHostFree(pointer); }

hipError_t hipFreeAsync(void* pointer, hipStream_t stream) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto target, session.stream(stream));
    if (!pointer) return {};
    if (target->is_captured) {
      HFB_TRY(const FreeMemory work, session.free_in_graph(pointer));
      HFB_TRY(const Submitted outcome, session.captures.add(*target, work));
      if (outcome == Submitted::recorded) return {};
    }
    HFB_TRY(const Allocation allocation, session.allocations.find_freeable(pointer));
    return session.release_in_order(allocation, *target);
  });
}

hipError_t hipHostRegister(void* host, size_t size, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(host && size > 0 && fits(address_of(host), size, PTRDIFF_MAX), "the range is null or empty"));
    HFB_TRY(const Coherence coherence,
            host_coherence(flags & hipExtHostRegisterCoarseGrained, false, flags & hipExtHostRegisterUncached));
    constexpr unsigned kKnown = hipHostRegisterPortable | hipHostRegisterMapped | hipHostRegisterIoMemory |
                                hipExtHostRegisterCoarseGrained | hipExtHostRegisterUncached;
    HFB_CHECK(require(!(flags & ~kKnown), "unknown flags"));
    HFB_CHECK(session.captures.check_unsafe_call());
    if (const auto known = session.allocations.find(host); known && known->origin != Origin::registered) {
      return fail(Errc::invalid_argument, hex(host), " was allocated through HIP");
    }
    // Pinning a range would disturb what the backend knows of one that it overlaps.
    static std::mutex registering;
    const std::lock_guard lock(registering);
    HFB_CHECK(session.allocations.check_vacant({static_cast<std::byte*>(host), size}));
    Device& device = session.current().device();
    Allocation allocation{{static_cast<std::byte*>(host), size}, Origin::registered, &device, flags};
    // Where the driver cannot map it, copies still work, and only asking for a device pointer fails.
    if (auto pinned = device.pin(allocation.bytes, coherence)) {
      allocation.memory = *std::move(pinned);
    } else if (pinned.error().code != Errc::unsupported) {
      return pinned.error();
    }
    session.allocations.add(allocation);
    if (allocation.memory && allocation.memory->bytes().data() != host) {
      session.allocations.track(allocation.memory->bytes(), Origin::pinned, device, allocation.memory);
    }
    return {};
  });
}

hipError_t hipHostUnregister(void* host) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(host, "the pointer is null"));
    HFB_CHECK(session.captures.check_unsafe_call());
    const std::optional<Allocation> allocation = session.allocations.find_start(host);
    if (!allocation || allocation->origin != Origin::registered) {
      return refuse(hipErrorHostMemoryNotRegistered, hex(host), " is not the start of registered memory");
    }
    return session.release(*allocation);
  });
}

hipError_t hipMemGetInfo(size_t* available, size_t* total) {
  return entry(__func__, [&](Session& session) -> Status {
    Context& context = session.current();
    Device& device = context.device();
    context.collect_finished();
    const std::uint64_t size = device.info().total_memory;
    if (available)
      *available = device.free_memory().value_or(size - std::min(size, session.allocations.bytes_on(device)));
    if (total) *total = size;
    return {};
  });
}
