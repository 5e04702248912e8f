// What a program can ask or hint about a pointer.

#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

hipMemoryType type_of(Origin origin) {
  if (origin == Origin::device) return hipMemoryTypeDevice;
  return origin == Origin::managed ? hipMemoryTypeManaged : hipMemoryTypeHost;
}

Result<Allocation> known(Session& session, const void* pointer, Errc otherwise = Errc::invalid_argument) {
  const std::optional<Allocation> allocation = session.find_memory(pointer);
  if (!allocation) return fail(otherwise, hex(pointer), " is neither allocated nor registered through HIP");
  return *allocation;
}

// The range if the driver can move its pages, and nothing if it is memory that stays where it was allocated.
Result<Bytes> movable_range(Session& session, const void* pointer, std::size_t size) {
  HFB_CHECK(require(pointer && size > 0, "the range is null or empty"));
  const Bytes range(static_cast<const std::byte*>(pointer), size);
  const std::optional<Allocation> allocation = session.find_memory(pointer);
  if (!allocation) return session.current().device().info().uses_pageable_memory ? range : Bytes();
  const std::size_t offset = address_of(pointer) - address_of(allocation->bytes.data());
  HFB_CHECK(require(fits(offset, size, allocation->bytes.size()), "the range runs past the end of its allocation"));
  return allocation->origin == Origin::managed ? range : Bytes();
}

// Null for the host.
Result<const Device*> device_or_host(Session& session, int ordinal) {
  if (ordinal == hipCpuDeviceId) return nullptr;
  HFB_TRY(const Context* context, session.context(ordinal));
  return &context->device();
}

// The ordinal that the older calls take. One node of the host is as good as another.
Result<int> ordinal_at(Session& session, hipMemLocation location) {
  switch (location.type) {
    case hipMemLocationTypeDevice: HFB_CHECK(session.context(location.id)); return location.id;
    case hipMemLocationTypeHost:
    case hipMemLocationTypeHostNuma:
    case hipMemLocationTypeHostNumaCurrent: return hipCpuDeviceId;
    default: return fail(Errc::invalid_argument, "the location is of no known type");
  }
}

Result<Advice> advice_for(hipMemoryAdvise advice) {
  switch (advice) {
    case hipMemAdviseSetReadMostly: return Advice::read_mostly;
    case hipMemAdviseUnsetReadMostly: return Advice::not_read_mostly;
    case hipMemAdviseSetPreferredLocation: return Advice::preferred_here;
    case hipMemAdviseUnsetPreferredLocation: return Advice::preferred_nowhere;
    case hipMemAdviseSetAccessedBy: return Advice::accessed_from_here;
    case hipMemAdviseUnsetAccessedBy: return Advice::not_accessed_from_here;
    case hipMemAdviseSetCoarseGrain: return Advice::coarse_grained;
    case hipMemAdviseUnsetCoarseGrain: return Advice::fine_grained;
  }
  return fail(Errc::invalid_argument, "unknown advice");
}

Status prefetch_range(Session& session, const void* pointer, std::size_t size, int device, hipStream_t stream) {
  HFB_TRY(const Device* to, device_or_host(session, device));
  // The null stream is here that of the destination.
  const bool uses_destination = to && names_null_stream(stream);
  HFB_TRY(const auto target, uses_destination ? session.context_of(*to).null_stream() : session.stream(stream));
  HFB_TRY(const Bytes range, movable_range(session, pointer, size));
  if (range.empty() && to) HFB_CHECK(known(session, pointer, Errc::unsupported));
  return range.empty() ? Status() : target->submit([&](Queue& queue) { return queue.prefetch(range, to); });
}

Status advise_range(Session& session, const void* pointer, std::size_t size, hipMemoryAdvise hip_advice, int device) {
  const bool names_no_place = hip_advice == hipMemAdviseSetReadMostly || hip_advice == hipMemAdviseUnsetReadMostly;
  HFB_TRY(const Device* here, device_or_host(session, names_no_place ? hipCpuDeviceId : device));
  HFB_TRY(const Advice advice, advice_for(hip_advice));
  HFB_TRY(const Bytes range, movable_range(session, pointer, size));
  if (!range.empty()) return session.current().device().advise(range, advice, here);
  return require(advice != Advice::coarse_grained && advice != Advice::fine_grained,
                 "only managed memory can change its coherence. Other memory gets it from its allocation's flags.");
}

template <class T>
Status store_as(void* output, T value) {
  return store(static_cast<T*>(output), value);
}

// Each answer is as wide as AMD's, but for the size.
Status store_attribute(Session& session, void* value, hipPointer_attribute attribute, const Allocation& allocation,
                       void* pointer) {
  const bool is_on_device = allocation.origin == Origin::device;
  switch (attribute) {
    case HIP_POINTER_ATTRIBUTE_CONTEXT: return store_as(value, &session.context_of(*allocation.device));
    // Only hipPointerGetAttributes has a type for managed memory.
    case HIP_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return store_as(value, is_on_device ? hipMemoryTypeDevice : hipMemoryTypeHost);
    case HIP_POINTER_ATTRIBUTE_DEVICE_POINTER: return store_as(value, allocation.device_address(pointer));
    case HIP_POINTER_ATTRIBUTE_HOST_POINTER:
      HFB_CHECK(require(!is_on_device, "this is device memory"));
      return store_as(value, pointer);
    case HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS: return store_as(value, allocation.syncs_transfers);
    case HIP_POINTER_ATTRIBUTE_BUFFER_ID: return store_as(value, allocation.id);
    case HIP_POINTER_ATTRIBUTE_IS_MANAGED: return store_as(value, allocation.origin == Origin::managed);
    case HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return store_as(value, allocation.device->ordinal());
    case HIP_POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE:
      return store_as<int>(value, allocation.can_be_shared() && allocation.device->info().shares_with_processes);
    case HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
      return store_as(value, allocation.lease ? allocation.lease->pool->handle : nullptr);
    case HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR: return store_as(value, allocation.bytes.data());
    case HIP_POINTER_ATTRIBUTE_RANGE_SIZE: return store_as(value, allocation.bytes.size());
    case HIP_POINTER_ATTRIBUTE_MAPPED: return store_as(value, allocation.device_address(pointer) != nullptr);
    default: return fail(Errc::invalid_argument, "there is no attribute ", static_cast<int>(attribute));
  }
}

Status read_pointer_attribute(Session& session, void* value, hipPointer_attribute attribute, void* pointer) {
  HFB_CHECK(require(value && pointer, "a pointer is null"));
  const Result<Allocation> allocation = known(session, pointer);
  switch (attribute) {
    case HIP_POINTER_ATTRIBUTE_ACCESS_FLAGS: return store_as(value, allocation ? allocation->flags : 0U);
    case HIP_POINTER_ATTRIBUTE_P2P_TOKENS:
    case HIP_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
    case HIP_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
      return fail(Errc::unsupported, "attribute ", static_cast<int>(attribute), " is not supported");
    default: return allocation ? store_attribute(session, value, attribute, *allocation, pointer) : allocation.error();
  }
}

int ordinal_of(std::optional<const Device*> place) {
  if (!place) return hipInvalidDeviceId;
  return *place ? (*place)->ordinal() : hipCpuDeviceId;
}

// Memory that cannot move has had no advice, and has the coherence that it was allocated with.
Result<Advised> advice_on(Session& session, const void* pointer, std::size_t size) {
  HFB_TRY(const Bytes range, movable_range(session, pointer, size));
  if (!range.empty()) return session.current().device().advice_for(range);
  const std::optional<Allocation> allocation = session.find_memory(pointer);
  if (!allocation) return Advised{.coherence = Coherence::fine};
  const unsigned flags = allocation->flags;
  bool is_coarse = flags == hipDeviceMallocDefault || flags == hipDeviceMallocContiguous;
  if (allocation->origin == Origin::pinned) is_coarse = (flags & hipHostMallocNonCoherent) != 0;
  if (allocation->origin == Origin::registered) is_coarse = (flags & hipExtHostRegisterCoarseGrained) != 0;
  return Advised{.coherence = is_coarse ? Coherence::coarse : Coherence::fine};
}

Status store_range_attribute(const Advised& advised, hipMemRangeAttribute attribute, void* value, std::size_t size) {
  const bool is_list = attribute == hipMemRangeAttributeAccessedBy;
  HFB_CHECK(require(value && size > 0 && size % sizeof(int) == 0 && (is_list || size == sizeof(int)),
                    "a value is null, or has not the size of an int or, for a list, of several"));
  const std::span answers(static_cast<int*>(value), size / sizeof(int));
  switch (attribute) {
    case hipMemRangeAttributeReadMostly: return store(answers.data(), advised.is_read_mostly);
    case hipMemRangeAttributePreferredLocation: return store(answers.data(), ordinal_of(advised.preferred));
    case hipMemRangeAttributeLastPrefetchLocation: return store(answers.data(), ordinal_of(advised.prefetched_to));
    case hipMemRangeAttributeCoherencyMode:
      if (!advised.coherence) return store(answers.data(), hipMemRangeCoherencyModeIndeterminate);
      return store(answers.data(), advised.coherence == Coherence::fine ? hipMemRangeCoherencyModeFineGrain
                                                                        : hipMemRangeCoherencyModeCoarseGrain);
    case hipMemRangeAttributeAccessedBy:
      for (std::size_t index = 0; index < answers.size(); ++index) {
        answers[index] =
            index < advised.accessed_from.size() ? ordinal_of(advised.accessed_from[index]) : hipInvalidDeviceId;
      }
      return {};
  }
  return fail(Errc::invalid_argument, "a range has no attribute ", static_cast<int>(attribute));
}

}  // namespace

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* pointer) {
  return entry(__func__, [&](Session& session) -> Status {
    const std::optional<Allocation> allocation = session.find_memory(pointer);
    if (!allocation) return store(attributes, {hipMemoryTypeUnregistered, hipInvalidDeviceId});
    return store(attributes,
                 {type_of(allocation->origin), allocation->device->ordinal(), allocation->device_address(pointer),
                  allocation->origin == Origin::device ? nullptr : const_cast<void*>(pointer),
                  allocation->origin == Origin::managed, allocation->flags});
  });
}

hipError_t hipPointerGetAttribute(void* value, hipPointer_attribute attribute, hipDeviceptr_t pointer) {
  return entry(__func__, [&](Session& session) { return read_pointer_attribute(session, value, attribute, pointer); });
}

// An attribute that the pointer does not have is left alone, and is no failure.
hipError_t hipDrvPointerGetAttributes(unsigned count, hipPointer_attribute* attributes, void** values,
                                      hipDeviceptr_t pointer) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(count > 0 && attributes && values && pointer, "a list is null or empty, or the pointer is null"));
    for (unsigned index = 0; index < count; ++index) {
      std::ignore = read_pointer_attribute(session, values[index], attributes[index], pointer);
    }
    return {};
  });
}

hipError_t hipPointerSetAttribute(const void* value, hipPointer_attribute attribute, hipDeviceptr_t pointer) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(value && pointer && attribute == HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS,
                      "a pointer is null, or the attribute is not HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS"));
    if (session.allocations.set_syncs_transfers(pointer, *static_cast<const unsigned*>(value) != 0)) return {};
    return refuse(hipErrorInvalidDevicePointer, hex(pointer), " is neither allocated nor registered through HIP");
  });
}

hipError_t hipMemRangeGetAttributes(void** values, size_t* value_sizes, hipMemRangeAttribute* attributes, size_t count,
                                    const void* pointer, size_t size) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(values && value_sizes && attributes && count > 0, "a list is null or empty"));
    HFB_TRY(const Advised advised, advice_on(session, pointer, size));
    for (size_t index = 0; index < count; ++index) {
      HFB_CHECK(store_range_attribute(advised, attributes[index], values[index], value_sizes[index]));
    }
    return {};
  });
}

hipError_t hipMemRangeGetAttribute(void* value, size_t value_size, hipMemRangeAttribute attribute, const void* pointer,
                                   size_t size) {
  return hipMemRangeGetAttributes(&value, &value_size, &attribute, 1, pointer, size);
}

// Every stream can use managed memory at any time, so there is only something to check.
hipError_t hipStreamAttachMemAsync(hipStream_t stream, void* pointer, size_t size, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto target, session.stream(stream));
    HFB_CHECK(
        require(flags == hipMemAttachGlobal || flags == hipMemAttachHost || (flags == hipMemAttachSingle && stream),
                "the flags are unknown, or ask for a single stream and give none"));
    if (pointer && size > 0 && target->context().device().info().uses_pageable_memory && !session.find_memory(pointer))
      return {};
    HFB_TRY(const Allocation allocation, known(session, pointer));
    return require(size == 0 || size == allocation.bytes.size(), "the size is neither 0 nor that of the allocation");
  });
}

hipError_t hipHostGetDevicePointer(void** device_pointer, void* host, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(flags == 0, "the flags must be 0"));
    HFB_TRY(const Allocation allocation, known(session, host));
    if (std::byte* address = allocation.device_address(host)) return store(device_pointer, address);
    return fail(Errc::unsupported, "this driver cannot map registered memory for kernels. Use hipHostMalloc.");
  });
}

hipError_t hipHostGetFlags(unsigned* flags, void* host) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const Allocation allocation, known(session, host));
    HFB_CHECK(require(allocation.origin == Origin::pinned || allocation.origin == Origin::managed,
                      "this is not host memory that HIP has allocated"));
    return store(flags, allocation.flags);
  });
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t* base, size_t* size, hipDeviceptr_t pointer) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const Allocation allocation, known(session, pointer, Errc::not_found));
    if (base) *base = allocation.bytes.data();
    if (size) *size = allocation.bytes.size();
    return {};
  });
}

hipError_t hipMemPtrGetInfo(void* pointer, size_t* size) {
  return entry(__func__, [&](Session& session) -> Status {
    if (!pointer && !is_before_7()) return store(size, 0);
    HFB_TRY(const Allocation allocation, known(session, pointer));
    return store(size, allocation.bytes.size());
  });
}

hipError_t hipMemPrefetchAsync(const void* pointer, size_t size, int device, hipStream_t stream) {
  return entry(__func__, [&](Session& session) { return prefetch_range(session, pointer, size, device, stream); });
}

hipError_t hipMemPrefetchAsync_v2(const void* pointer, size_t size, hipMemLocation location, unsigned flags,
                                  hipStream_t stream) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(flags == 0, "the flags must be 0"));
    HFB_TRY(const int device, ordinal_at(session, location));
    return prefetch_range(session, pointer, size, device, stream);
  });
}

hipError_t hipMemAdvise(const void* pointer, size_t size, hipMemoryAdvise advice, int device) {
  return entry(__func__, [&](Session& session) { return advise_range(session, pointer, size, advice, device); });
}

hipError_t hipMemAdvise_v2(const void* pointer, size_t size, hipMemoryAdvise advice, hipMemLocation location) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const int device, ordinal_at(session, location));
    return advise_range(session, pointer, size, advice, device);
  });
}
