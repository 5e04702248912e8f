// Virtual memory, and what can be shared with another process.

#include "probe.h"

namespace {

constexpr hipMemAllocationHandleType kDescriptor = hipMemHandleTypePosixFileDescriptor;
constexpr hipMemLocation kHere{hipMemLocationTypeDevice, 0}, kNowhere{hipMemLocationTypeDevice, 2};
constexpr hipMemAllocationProp kPhysical{hipMemAllocationTypePinned, {kDescriptor}, kHere, nullptr, {}};
constexpr size_t kBlock = 2 << 20;

using Physical = hipMemGenericAllocationHandle_t;

void probe_physical_memory() {
  const auto with_properties = [](const char* what, auto change) {
    hipMemAllocationProp properties = kPhysical;
    change(properties);
    PROBE(hipMemCreate, what, out<Physical>(), kBlock, &properties, 0);
    PROBE(hipMemGetAllocationGranularity, what, out<size_t>(), &properties, hipMemAllocationGranularityMinimum);
  };
  with_properties("ordinary", [](auto&) {});
  with_properties("no type", [](auto& properties) { properties.type = hipMemAllocationTypeInvalid; });
  with_properties("no place", [](auto& properties) { properties.location.type = hipMemLocationTypeInvalid; });
  with_properties("on the host", [](auto& properties) { properties.location.type = hipMemLocationTypeHost; });
  with_properties("device 2", [](auto& properties) { properties.location = kNowhere; });
  with_properties("for Windows", [](auto& properties) { properties.requestedHandleType = hipMemHandleTypeWin32; });
  PROBE(hipMemGetAllocationGranularity, "recommended", out<size_t>(), &kPhysical,
        hipMemAllocationGranularityRecommended);
  PROBE(hipMemGetAllocationGranularity, "no result", nullptr, &kPhysical, hipMemAllocationGranularityMinimum);
  PROBE(hipMemCreate, "size 0", out<Physical>(), 0, &kPhysical, 0);
  PROBE(hipMemCreate, "odd size", out<Physical>(), 100, &kPhysical, 0);
  PROBE(hipMemCreate, "too large", out<Physical>(), kTooLarge, &kPhysical, 0);
  PROBE(hipMemCreate, "unknown flags", out<Physical>(), kBlock, &kPhysical, kUnknownFlag);
  PROBE(hipMemCreate, "no result", nullptr, kBlock, &kPhysical, 0);
  PROBE(hipMemCreate, "no properties", out<Physical>(), kBlock, nullptr, 0);

  Physical physical;
  hipMemAllocationProp properties{};
  int descriptor = -1;
  must(hipMemCreate(&physical, kBlock, &kPhysical, 0));
  PROBE(hipMemGetAllocationPropertiesFromHandle, "ordinary", &properties, physical);
  OBSERVE(hipMemGetAllocationPropertiesFromHandle, "the type of handle", properties.requestedHandleType);
  PROBE(hipMemGetAllocationPropertiesFromHandle, "no handle", &properties, nullptr);
  PROBE(hipMemGetAllocationPropertiesFromHandle, "no result", nullptr, physical);
  PROBE(hipMemExportToShareableHandle, "ordinary", &descriptor, physical, kDescriptor, 0);
  PROBE(hipMemExportToShareableHandle, "another type", ignored<int>(), physical, hipMemHandleTypeWin32, 0);
  PROBE(hipMemExportToShareableHandle, "unknown flags", ignored<int>(), physical, kDescriptor, kUnknownFlag);
  PROBE(hipMemExportToShareableHandle, "no handle", ignored<int>(), nullptr, kDescriptor, 0);
  const auto as_pointer = [](intptr_t number) { return reinterpret_cast<void*>(number); };
  PROBE(hipMemImportFromShareableHandle, "ordinary", out<Physical>(), as_pointer(descriptor), kDescriptor);
  PROBE(hipMemImportFromShareableHandle, "a closed descriptor", out<Physical>(), as_pointer(999), kDescriptor);
  PROBE(hipMemImportFromShareableHandle, "no descriptor", out<Physical>(), nullptr, kDescriptor);
  PROBE(hipMemImportFromShareableHandle, "no result", nullptr, as_pointer(descriptor), kDescriptor);
  PROBE(hipMemRelease, "ordinary", physical);
  PROBE(hipMemRelease, undefined("released"), physical);
  PROBE(hipMemRelease, "no handle", nullptr);
}

void probe_mappings(const Fixtures& with) {
  PROBE(hipMemAddressReserve, "ordinary", out<void*>(), kBlock, 0, nullptr, 0);
  PROBE(hipMemAddressReserve, "size 0", out<void*>(), 0, 0, nullptr, 0);
  PROBE(hipMemAddressReserve, "odd size", out<void*>(), 100, 0, nullptr, 0);
  PROBE(hipMemAddressReserve, "odd alignment", out<void*>(), kBlock, 3 * kBlock, nullptr, 0);
  PROBE(hipMemAddressReserve, "too large", out<void*>(), kTooLarge, 0, nullptr, 0);
  PROBE(hipMemAddressReserve, "unknown flags", out<void*>(), kBlock, 0, nullptr, kUnknownFlag);
  PROBE(hipMemAddressReserve, "no result", nullptr, kBlock, 0, nullptr, 0);

  char* range;
  Physical first, second;
  must(hipMemAddressReserve(reinterpret_cast<void**>(&range), 3 * kBlock, 0, nullptr, 0));
  name_range("reserved", range, 3 * kBlock);
  for (Physical* each : {&first, &second}) must(hipMemCreate(each, kBlock, &kPhysical, 0));
  PROBE(hipMemMap, "no address", nullptr, kBlock, 0, first, 0);
  PROBE(hipMemMap, "size 0", range, 0, 0, first, 0);
  PROBE(hipMemMap, "an offset", range, kSize, kSize, first, 0);
  PROBE(hipMemMap, "no handle", range, kBlock, 0, nullptr, 0);
  PROBE(hipMemMap, "unknown flags", range, kBlock, 0, first, kUnknownFlag);
  PROBE(hipMemMap, "ordinary", range, kBlock, 0, first, 0);
  PROBE(hipMemMap, "beside another", range + kBlock, kBlock, 0, second, 0);

  const auto set_access = [&](const char* what, void* start, size_t size, hipMemAccessDesc access) {
    PROBE(hipMemSetAccess, what, start, size, &access, 1);
  };
  PROBE(hipMemGetAccess, "at first", out<unsigned long long>(), &kHere, range);
  set_access("two mappings", range, 2 * kBlock, {kHere, hipMemAccessFlagsProtReadWrite});
  set_access("for reading", range + kBlock, kBlock, {kHere, hipMemAccessFlagsProtRead});
  set_access("only reserved", range + 2 * kBlock, kBlock, {kHere, hipMemAccessFlagsProtReadWrite});
  set_access("ordinary memory", with.device, kSize, {kHere, hipMemAccessFlagsProtReadWrite});
  set_access("device 2", range, kBlock, {kNowhere, hipMemAccessFlagsProtReadWrite});
  set_access("size 0", range, 0, {kHere, hipMemAccessFlagsProtReadWrite});
  PROBE(hipMemSetAccess, "no list", range, kBlock, nullptr, 1);
  PROBE(hipMemGetAccess, "ordinary", out<unsigned long long>(), &kHere, range + 5);
  PROBE(hipMemGetAccess, "for reading", out<unsigned long long>(), &kHere, range + kBlock + 5);
  PROBE(hipMemGetAccess, "ordinary memory", out<unsigned long long>(), &kHere, with.device);
  PROBE(hipMemGetAccess, "device 2", out<unsigned long long>(), &kNowhere, range);
  PROBE(hipMemGetAccess, "no result", nullptr, &kHere, range);
  PROBE(hipMemRetainAllocationHandle, "ordinary", out<Physical>(), range + 5);
  PROBE(hipMemRetainAllocationHandle, "pageable memory", out<Physical>(), with.pageable);
  PROBE(hipMemRetainAllocationHandle, "no result", nullptr, range);
  PROBE(hipMemGetAddressRange, "mapped", out<void*>(), out<size_t>(), range + kBlock + 5);
  PROBE(hipMemcpy, "across two mappings", with.pinned, range + kBlock - 64, 128, hipMemcpyDeviceToHost);

  PROBE(hipMemUnmap, "no address", nullptr, kBlock);
  PROBE(hipMemUnmap, "size 0", range, 0);
  PROBE(hipMemUnmap, "part of a mapping", range, kSize);
  PROBE(hipMemUnmap, "two mappings", range, 2 * kBlock);
  PROBE(hipMemUnmap, "not mapped", range, kBlock);
  PROBE(hipMemAddressFree, "no address", nullptr, kBlock);
  PROBE(hipMemAddressFree, "size 0", range, 0);
  PROBE(hipMemAddressFree, "ordinary", range, 3 * kBlock);
}

void probe_handles(const Fixtures& with) {
  hipIpcMemHandle_t memory{};
  PROBE(hipIpcOpenMemHandle, "an empty handle", out<void*>(), memory, hipIpcMemLazyEnablePeerAccess);
  PROBE(hipIpcGetMemHandle, "pinned memory", &memory, with.pinned);
  PROBE(hipIpcGetMemHandle, "managed memory", &memory, with.managed);
  PROBE(hipIpcGetMemHandle, "pageable memory", &memory, with.pageable);
  PROBE(hipIpcGetMemHandle, "no pointer", &memory, nullptr);
  PROBE(hipIpcGetMemHandle, "no result", nullptr, with.device);
  PROBE(hipIpcGetMemHandle, "ordinary", &memory, with.device + 8);
  uint64_t size_and_offset[2];
  std::memcpy(size_and_offset, memory.reserved + 32, sizeof size_and_offset);
  OBSERVE(hipIpcGetMemHandle, "the size in the handle", size_and_offset[0]);
  OBSERVE(hipIpcGetMemHandle, "the offset in the handle", size_and_offset[1]);
  PROBE(hipIpcOpenMemHandle, "in its own process", out<void*>(), memory, hipIpcMemLazyEnablePeerAccess);
  PROBE(hipIpcOpenMemHandle, "no flags", out<void*>(), memory, 0);
  PROBE(hipIpcOpenMemHandle, "no result", nullptr, memory, hipIpcMemLazyEnablePeerAccess);
  PROBE(hipIpcCloseMemHandle, "no pointer", nullptr);
  PROBE(hipIpcCloseMemHandle, "pageable memory", with.pageable);

  hipEvent_t event;
  hipIpcEventHandle_t handle{};
  must(hipEventCreateWithFlags(&event, hipEventInterprocess | hipEventDisableTiming));
  PROBE(hipIpcOpenEventHandle, "an empty handle", out<hipEvent_t>(), handle);
  PROBE(hipIpcGetEventHandle, "an ordinary event", &handle, with.event);
  PROBE(hipIpcGetEventHandle, "no event", &handle, nullptr);
  PROBE(hipIpcGetEventHandle, "no result", nullptr, event);
  PROBE(hipIpcGetEventHandle, "ordinary", &handle, event);
  PROBE(hipIpcOpenEventHandle, "in its own process", out<hipEvent_t>(), handle);
  PROBE(hipIpcOpenEventHandle, "no result", nullptr, handle);
  must(hipEventDestroy(event));
}

}  // namespace

void probe_sharing() {
  const Fixtures with;
  probe_physical_memory();
  probe_mappings(with);
  probe_handles(with);
}
