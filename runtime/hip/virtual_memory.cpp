// Reserving addresses, and mapping physical memory at them.

#include <bit>

#include "runtime/base/os/address_space.h"
#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

Result<VirtualMemory*> virtual_memory_of(Device& device) {
  if (VirtualMemory* driver = device.virtual_memory()) return driver;
  return fail(Errc::unsupported,
              "virtual memory needs an AMD GPU, with ROCr 6.3 or later and a kernel driver to match");
}

Result<Device*> device_in(Session& session, hipMemLocation location) {
  if (location.type == hipMemLocationTypeHost) return fail(Errc::unsupported, "the host has no part in virtual memory");
  HFB_CHECK(require(location.type == hipMemLocationTypeDevice, "the location must be a device"));
  HFB_TRY(const Context* context, session.context(location.id));
  return &context->device();
}

Result<Device*> device_for(Session& session, const hipMemAllocationProp* properties) {
  HFB_CHECK(require(properties, "the properties are null"));
  HFB_CHECK(require(properties->type == hipMemAllocationTypePinned || properties->type == hipMemAllocationTypeUncached,
                    "the type of allocation is unknown"));
  return device_in(session, properties->location);
}

Result<MutableBytes> range_at(void* pointer, size_t size) {
  HFB_CHECK(require(pointer && size > 0 && fits(address_of(pointer), size, PTRDIFF_MAX),
                    "the range is null, empty or too large"));
  return MutableBytes(static_cast<std::byte*>(pointer), size);
}

Status check_multiple(size_t size, const VirtualMemory& driver) {
  if (size > 0 && size % driver.granularity() == 0) return {};
  return fail(Errc::invalid_argument, "the size, ", size, ", is not a positive multiple of ", driver.granularity());
}

// As Access orders them.
constexpr std::array kAccessFlags = {hipMemAccessFlagsProtNone, hipMemAccessFlagsProtRead,
                                     hipMemAccessFlagsProtReadWrite};

// HIP 7.1 takes the descriptor itself, as CUDA does, and earlier releases its address. No address is as low as this.
Result<Descriptor> descriptor_in(const void* given) {
  constexpr std::uintptr_t kMostDescriptors = 1 << 20;
  const std::uintptr_t number = address_of(given);
  if (number < kMostDescriptors) return Descriptor{static_cast<int>(number)};
  HFB_CHECK(require(readable_from(given).size() >= sizeof(int), "that is neither a descriptor nor the address of one"));
  return *static_cast<const Descriptor*>(given);
}

}  // namespace

hipError_t hipMemGetAllocationGranularity(size_t* granularity, const hipMemAllocationProp* properties,
                                          hipMemAllocationGranularity_flags which) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(which <= hipMemAllocationGranularityRecommended, "unknown flags"));
    HFB_TRY(Device * device, device_for(session, properties));
    HFB_TRY(const VirtualMemory* driver, virtual_memory_of(*device));
    return store(granularity,
                 which == hipMemAllocationGranularityMinimum ? driver->granularity() : driver->best_granularity());
  });
}

hipError_t hipMemAddressReserve(void** pointer, size_t size, size_t alignment, void* wish, unsigned long long flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(pointer && flags == 0, "the pointer for the result is null, or the flags are not 0"));
    HFB_TRY(VirtualMemory * driver, virtual_memory_of(session.current().device()));
    HFB_CHECK(check_multiple(size, *driver));
    HFB_CHECK(require(std::popcount(alignment) <= 1, "the alignment is not a power of two"));
    if (!fits(size, alignment, PTRDIFF_MAX)) return fail(Errc::out_of_memory, "there are not that many addresses");
    HFB_TRY(auto addresses,
            driver->reserve(size, alignment,
                            is_aligned(wish, std::max(alignment, driver->granularity())) ? wish : nullptr));
    *pointer = addresses->bytes().data();
    session.reservations.add(std::move(addresses));
    return {};
  });
}

hipError_t hipMemAddressFree(void* pointer, size_t size) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const Bytes range, range_at(pointer, size));
    return session.reservations.free(range);
  });
}

hipError_t hipMemCreate(hipMemGenericAllocationHandle_t* handle, size_t size, const hipMemAllocationProp* properties,
                        unsigned long long flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(handle && flags == 0, "the pointer for the result is null, or the flags are not 0"));
    HFB_TRY(Device * device, device_for(session, properties));
    if (properties->requestedHandleType > hipMemHandleTypePosixFileDescriptor) {
      return fail(Errc::unsupported, "memory can be exported only as a file descriptor");
    }
    HFB_TRY(VirtualMemory * driver, virtual_memory_of(*device));
    HFB_CHECK(check_multiple(size, *driver));
    if (size > device->info().total_memory)
      return fail(Errc::out_of_memory, "the device has less than ", size, " bytes");
    const Coherence coherence =
        properties->type == hipMemAllocationTypeUncached ? Coherence::uncached : Coherence::usual;
    HFB_TRY(auto memory,
            session.with_room(session.context_of(*device), [&] { return driver->create(size, coherence); }));
    return store(handle, session.reservations.add({*device, *properties, size, std::move(memory)}));
  });
}

hipError_t hipMemRelease(hipMemGenericAllocationHandle_t handle) {
  return cleanup_entry(__func__, [&](Session& session) { return session.reservations.release(handle); });
}

hipError_t hipMemRetainAllocationHandle(hipMemGenericAllocationHandle_t* handle, void* pointer) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require_outputs(handle));
    HFB_TRY(*handle, session.reservations.retain(pointer));
    return {};
  });
}

hipError_t hipMemGetAllocationPropertiesFromHandle(hipMemAllocationProp* properties,
                                                   hipMemGenericAllocationHandle_t handle) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto allocation, session.reservations.find(handle));
    return store(properties, allocation->properties);
  });
}

hipError_t hipMemExportToShareableHandle(void* descriptor, hipMemGenericAllocationHandle_t handle,
                                         hipMemAllocationHandleType type, unsigned long long flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(descriptor && flags == 0, "the pointer for the result is null, or the flags are not 0"));
    HFB_TRY(const auto allocation, session.reservations.find(handle));
    HFB_CHECK(require(type == hipMemHandleTypePosixFileDescriptor && type == allocation->properties.requestedHandleType,
                      "both this call and hipMemCreate must ask for hipMemHandleTypePosixFileDescriptor"));
    HFB_TRY(*static_cast<Descriptor*>(descriptor), allocation->memory->share());
    return {};
  });
}

hipError_t hipMemImportFromShareableHandle(hipMemGenericAllocationHandle_t* handle, void* descriptor,
                                           hipMemAllocationHandleType type) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(handle && descriptor && type == hipMemHandleTypePosixFileDescriptor,
                      "a pointer is null, or the type is not hipMemHandleTypePosixFileDescriptor"));
    Device& device = session.current().device();
    HFB_TRY(VirtualMemory * driver, virtual_memory_of(device));
    HFB_TRY(const Descriptor shared, descriptor_in(descriptor));
    HFB_TRY(auto memory, driver->open(shared));
    const hipMemAllocationProp properties{
        hipMemAllocationTypePinned, {type}, {hipMemLocationTypeDevice, device.ordinal()}};
    return store(handle, session.reservations.add({device, properties, std::nullopt, std::move(memory)}));
  });
}

hipError_t hipMemMap(void* pointer, size_t size, size_t offset, hipMemGenericAllocationHandle_t handle,
                     unsigned long long flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(offset == 0 && flags == 0, "the offset and the flags must be 0"));
    HFB_TRY(const MutableBytes range, range_at(pointer, size));
    return session.reservations.map(range, handle);
  });
}

// It waits for the owner, since the addresses may be mapped again at once. Another device may be waiting for this
// thread.
hipError_t hipMemUnmap(void* pointer, size_t size) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const Bytes range, range_at(pointer, size));
    return session.reservations.unmap(range, [&](Device& owner) { return session.context_of(owner).wait(); });
  });
}

hipError_t hipMemSetAccess(void* pointer, size_t size, const hipMemAccessDesc* list, size_t count) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(list && count > 0, "the list is null or empty"));
    HFB_TRY(const Bytes range, range_at(pointer, size));
    for (const hipMemAccessDesc& wanted : std::span(list, count)) {
      HFB_TRY(Device * user, device_in(session, wanted.location));
      const auto* flags = std::ranges::find(kAccessFlags, wanted.flags);
      HFB_CHECK(require(flags != kAccessFlags.end(), "the access flags are unknown"));
      HFB_CHECK(session.reservations.set_access(range, *user, static_cast<Access>(flags - kAccessFlags.begin())));
    }
    return {};
  });
}

hipError_t hipMemGetAccess(unsigned long long* flags, const hipMemLocation* location, void* pointer) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(location, "the location is null"));
    HFB_TRY(const Device* user, device_in(session, *location));
    HFB_TRY(const Access access, session.reservations.access(pointer, *user));
    return store(flags, kAccessFlags.at(static_cast<size_t>(access)));
  });
}
