// What a program can ask or hint about a pointer.

#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

// HIP 6 put "unregistered" in front and gave managed memory a type of its own.
enum class MemoryTypeR0600 { unregistered, host, device, managed };

enum class PointerAttribute {
  context = 1,
  memory_type = 2,
  device_pointer = 3,
  host_pointer = 4,
  is_managed = 8,
  device_ordinal = 9,
  range_start = 11,
  range_size = 12,
  mapped = 13,
};

// What HIP 6 reports as the device of ordinary host memory.
constexpr int kNoDevice = -2;

hipMemoryType type_of(Origin origin) {
  if (!has_release_6_layouts()) return origin == Origin::device ? hipMemoryTypeDevice : hipMemoryTypeHost;
  return static_cast<hipMemoryType>(origin == Origin::device    ? MemoryTypeR0600::device
                                    : origin == Origin::managed ? MemoryTypeR0600::managed
                                                                : MemoryTypeR0600::host);
}

Result<Allocation> known(Session& session, const void* pointer, Errc otherwise = Errc::invalid_argument) {
  const std::optional<Allocation> allocation = session.allocations.find(pointer);
  if (!allocation) return fail(otherwise, hex(pointer), " is neither allocated nor registered through HIP");
  return *allocation;
}

Result<Allocation> known_on_host(Session& session, const void* pointer) {
  HFB_TRY(Allocation allocation, known(session, pointer));
  HFB_CHECK(require(allocation.origin != Origin::device, "this is device memory"));
  return allocation;
}

// The range if the driver can move its pages, and nothing if it is memory that stays where it was allocated.
Result<Bytes> movable_range(Session& session, const void* pointer, std::size_t size, Errc if_pageable) {
  HFB_CHECK(require(pointer && size > 0, "the range is null or empty"));
  const Bytes range(static_cast<const std::byte*>(pointer), size);
  const Result<Allocation> allocation = known(session, pointer, if_pageable);
  if (!allocation)
    return session.current().device().info().uses_pageable_memory ? Result<Bytes>(range) : allocation.error();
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

template <class T>
Status store_as(void* output, T value) {
  return store(static_cast<T*>(output), value);
}

}  // namespace

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* pointer) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(store(attributes, {}));
    const Result<Allocation> allocation = known(session, pointer);
    if (!allocation) {
      if (!has_release_6_layouts()) return allocation.error();
      return store(attributes, {static_cast<hipMemoryType>(MemoryTypeR0600::unregistered), kNoDevice});
    }
    return store(attributes,
                 {type_of(allocation->origin), allocation->device->ordinal(), allocation->device_address(pointer),
                  allocation->origin == Origin::device ? nullptr : const_cast<void*>(pointer),
                  allocation->origin == Origin::managed, allocation->flags});
  });
}

HFB_EXPORT hipError_t hipPointerGetAttribute(void* value, PointerAttribute attribute, void* pointer) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const Allocation allocation, known(session, pointer));
    switch (attribute) {
      case PointerAttribute::context: return store_as(value, &session.context_of(*allocation.device));
      case PointerAttribute::memory_type: return store_as(value, type_of(allocation.origin));
      case PointerAttribute::device_pointer: return store_as(value, allocation.device_address(pointer));
      case PointerAttribute::host_pointer: HFB_CHECK(known_on_host(session, pointer)); return store_as(value, pointer);
      case PointerAttribute::is_managed: return store_as(value, allocation.origin == Origin::managed);
      case PointerAttribute::device_ordinal: return store_as(value, allocation.device->ordinal());
      case PointerAttribute::range_start: return store_as(value, allocation.bytes.data());
      case PointerAttribute::range_size: return store_as(value, allocation.bytes.size());
      case PointerAttribute::mapped: return store_as(value, allocation.device_address(pointer) != nullptr);
    }
    return fail(Errc::unsupported, "attribute ", static_cast<int>(attribute), " is not supported");
  });
}

hipError_t hipHostGetDevicePointer(void** device_pointer, void* host, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(flags == 0, "the flags must be 0"));
    HFB_TRY(const Allocation allocation, known_on_host(session, host));
    if (std::byte* address = allocation.device_address(host)) return store(device_pointer, address);
    return fail(Errc::unsupported, "this driver cannot map registered memory for kernels. Use hipHostMalloc.");
  });
}

hipError_t hipHostGetFlags(unsigned* flags, void* host) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const Allocation allocation, known_on_host(session, host));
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

HFB_EXPORT hipError_t hipMemPtrGetInfo(void* pointer, size_t* size) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const Allocation allocation, known(session, pointer));
    return store(size, allocation.bytes.size());
  });
}

hipError_t hipMemPrefetchAsync(const void* pointer, size_t size, int device, hipStream_t stream) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const Device* to, device_or_host(session, device));
    // The null stream is here that of the destination.
    const bool is_null = stream == nullptr || stream == hipStreamLegacy;
    HFB_TRY(const auto target, is_null&& to ? session.context_of(*to).null_stream() : session.stream(stream));
    HFB_TRY(const Bytes range, movable_range(session, pointer, size, Errc::unsupported));
    return range.empty() ? Status() : target->submit([&](Queue& queue) { return queue.prefetch(range, to); });
  });
}

hipError_t hipMemAdvise(const void* pointer, size_t size, hipMemoryAdvise hip_advice, int device) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const Advice advice, advice_for(hip_advice));
    const bool names_no_place = advice == Advice::read_mostly || advice == Advice::not_read_mostly;
    HFB_TRY(const Device* here, device_or_host(session, names_no_place ? hipCpuDeviceId : device));
    HFB_TRY(const Bytes range, movable_range(session, pointer, size, Errc::invalid_argument));
    if (!range.empty()) return session.current().device().advise(range, advice, here);
    return require(advice != Advice::coarse_grained && advice != Advice::fine_grained,
                   "only managed memory can change its coherence. Other memory gets it from its allocation's flags.");
  });
}
