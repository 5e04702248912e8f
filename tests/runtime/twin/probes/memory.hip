// Allocating, registering and freeing, and what can be asked about a pointer.

#include <cstdlib>
#include <vector>

#include "probe.h"

namespace {

std::vector<std::pair<std::string, char*>> every_pointer(const Fixtures& with) {
  char* variable;
  must(hipGetSymbolAddress(reinterpret_cast<void**>(&variable), variable_symbol()));
  name_range("variable", variable, kVariableSize);
  return {{"device memory", with.device + 16},
          {"pinned memory", with.pinned + 16},
          {"managed memory", with.managed + 16},
          {"registered memory", with.registered + 16},
          {"pageable memory", with.pageable},
          {"a variable", variable + 16},
          {"null", nullptr}};
}

std::string text_of_attributes(const hipPointerAttribute_t& found) {
  return "type " + text_of(found.type) + " device " + text_of(found.device) + " at " + text_of(found.devicePointer) +
         " host " + text_of(found.hostPointer) + " managed " + text_of(found.isManaged) + " flags " +
         text_of(found.allocationFlags);
}

// The answer says what kind of memory came.
void** allocation_out() {
  void** place = ignored<void*>();
  add_result([place] {
    hipPointerAttribute_t found;
    if (!*place || hipPointerGetAttributes(&found, *place) != hipSuccess) return text_of(*place);
    return text_of_attributes(found);
  });
  return place;
}

void probe_allocation(const Fixtures& with) {
  const auto sizes = [](auto probe, auto... rest) {
    probe("ordinary", allocation_out(), kSize, rest...);
    probe("no result", kNull<void*>, kSize, rest...);
    probe("size 0", out<void*>(), size_t{0}, rest...);
    probe("too large", out<void*>(), kTooLarge, rest...);
    probe("largest size", out<void*>(), SIZE_MAX, rest...);
  };
  sizes(CALL(hipMalloc));
  sizes(CALL(hipMallocHost));
  sizes(CALL(hipMemAllocHost));
  sizes(CALL(hipHostMalloc), 0U);
  sizes(CALL(hipHostAlloc), 0U);
  sizes(CALL(hipExtMallocWithFlags), 0U);
  sizes(CALL(hipMallocManaged), unsigned{hipMemAttachGlobal});
  sizes(CALL(hipMallocAsync), with.stream);
  for (const unsigned flags : {0U, 1U, 2U, 3U, 4U, 7U, 8U, kUnknownFlag, 0x10000000U, 0x20000000U, 0x40000000U,
                               0x80000000U, 0xc0000000U, 0x50000000U, 0x90000000U}) {
    const std::string what = "flags " + text_of(flags);
    PROBE(hipHostMalloc, what, allocation_out(), kSize, flags);
    PROBE(hipHostAlloc, what, allocation_out(), kSize, flags);
    PROBE(hipExtMallocWithFlags, what, allocation_out(), kSize, flags);
    PROBE(hipMallocManaged, what, allocation_out(), kSize, flags);
    PROBE(hipHostRegister, what, std::aligned_alloc(kSize, kSize), kSize, flags);
  }
  PROBE(hipExtMallocWithFlags, "a signal", allocation_out(), 8, hipMallocSignalMemory);
  for_each_stream(with, [](const std::string& what, hipStream_t stream) {
    PROBE(hipMallocAsync, what, out<void*>(), kSize, stream);
    void* memory;
    must(hipMallocAsync(&memory, kSize, nullptr));
    PROBE(hipFreeAsync, what, memory, stream);
  });

  const auto pitched = [](auto probe, auto... rest) {
    for (const size_t width : {size_t{0}, size_t{1}, size_t{300}, kTooLarge, SIZE_MAX}) {
      probe("width " + text_of(width), out<void*>(), out<size_t>(), width, size_t{3}, rest...);
    }
    probe("height 0", out<void*>(), out<size_t>(), size_t{300}, size_t{0}, rest...);
    probe("no result", kNull<void*>, out<size_t>(), size_t{300}, size_t{3}, rest...);
    probe("no pitch", out<void*>(), nullptr, size_t{300}, size_t{3}, rest...);
  };
  pitched(CALL(hipMallocPitch));
  pitched(CALL(hipMemAllocPitch), 4U);
  PROBE(hipMemAllocPitch, "elements of 3 bytes", out<void*>(), out<size_t>(), 300, 3, 3);
  PROBE(hipMemGetInfo, "total", ignored<size_t>(), out<size_t>());
  PROBE(hipMemGetInfo, "no result", nullptr, nullptr);
}

void probe_freeing(const Fixtures& with) {
  const auto frees = [&](auto probe, auto... rest) {
    char* memory;
    probe("null", nullptr, rest...);
    probe("pageable memory", with.pageable, rest...);
    must(hipMalloc(&memory, kSize));
    probe("device memory", memory, rest...);
    must(hipHostMalloc(&memory, kSize));
    probe("pinned memory", memory, rest...);
    must(hipMallocManaged(&memory, kSize));
    probe("managed memory", memory, rest...);
    must(hipHostMalloc(&memory, kSize));
    must(hipFree(memory));
    probe("twice", memory, rest...);
    must(hipHostMalloc(&memory, kSize));
    probe("inside an allocation", memory + 16, rest...);
    memory = static_cast<char*>(std::aligned_alloc(kSize, kSize));
    must(hipHostRegister(memory, kSize, 0));
    probe("registered memory", memory, rest...);
  };
  frees(CALL(hipFree));
  frees(CALL(hipHostFree));
  frees(CALL(hipFreeHost));
  frees(CALL(hipFreeAsync), with.stream);
}

void probe_registering(const Fixtures& with) {
  char* memory = static_cast<char*>(std::aligned_alloc(kSize, 4 * kSize));
  PROBE(hipHostRegister, "null", nullptr, kSize, 0);
  PROBE(hipHostRegister, "size 0", memory, 0, 0);
  PROBE(hipHostUnregister, "null", nullptr);
  PROBE(hipHostUnregister, "pageable memory", memory);
  PROBE(hipHostRegister, "ordinary", memory + kSize, kSize, 0);
  PROBE(hipHostUnregister, "ordinary", memory + kSize);
  PROBE(hipHostUnregister, "twice", memory + kSize);
  must(hipHostRegister(memory + kSize, kSize, 0));
  PROBE(hipHostRegister, "twice", memory + kSize, kSize, 0);
  PROBE(hipHostRegister, "inside a range", memory + kSize + 16, 16, 0);
  PROBE(hipHostRegister, "around a range", memory, 3 * kSize, 0);
  PROBE(hipHostRegister, "pinned memory", with.pinned, kSize, 0);
  PROBE(hipHostUnregister, "inside a range", with.registered + 16);
  PROBE(hipHostUnregister, "pinned memory", with.pinned);
  PROBE(hipHostUnregister, "device memory", with.device);
}

void probe_pointer_attribute(const std::string& what, char* pointer) {
#define ASK(attribute, place) \
  PROBE(hipPointerGetAttribute, #attribute " of " + what, place, HIP_POINTER_ATTRIBUTE_##attribute, pointer)
  // Eight bytes are shown, since a caller can see how many are written.
  ASK(CONTEXT, out<hipCtx_t>());
  ASK(MEMORY_TYPE, out<uint64_t>());
  ASK(DEVICE_POINTER, out<void*>());
  ASK(HOST_POINTER, out<void*>());
  ASK(P2P_TOKENS, out<uint64_t>());
  ASK(SYNC_MEMOPS, out<uint64_t>());
  ASK(BUFFER_ID, ignored<uint64_t>());
  ASK(IS_MANAGED, out<uint64_t>());
  ASK(DEVICE_ORDINAL, out<uint64_t>());
  ASK(IS_LEGACY_HIP_IPC_CAPABLE, out<unsigned>());
  ASK(RANGE_START_ADDR, out<void*>());
  ASK(RANGE_SIZE, out<uint64_t>());
  ASK(MAPPED, out<uint64_t>());
  ASK(ALLOWED_HANDLE_TYPES, out<uint64_t>());
  ASK(IS_GPU_DIRECT_RDMA_CAPABLE, out<uint64_t>());
  ASK(ACCESS_FLAGS, out<uint64_t>());
  ASK(MEMPOOL_HANDLE, out<void*>());
#undef ASK
}

void probe_pointers(const Fixtures& with) {
  for (const auto& [what, pointer] : every_pointer(with)) {
    auto* found = ignored<hipPointerAttribute_t>();
    add_result([found] { return text_of_attributes(*found); });
    PROBE(hipPointerGetAttributes, what, found, pointer);
    probe_pointer_attribute(what, pointer);
    PROBE(hipHostGetDevicePointer, what, out<void*>(), pointer, 0);
    PROBE(hipHostGetFlags, what, out<unsigned>(), pointer);
    PROBE(hipMemGetAddressRange, what, out<void*>(), out<size_t>(), pointer);
    PROBE(hipMemPtrGetInfo, what, pointer, out<size_t>());
  }
  PROBE(hipPointerGetAttributes, "no result", nullptr, with.device);
  PROBE(hipPointerGetAttribute, "no result", nullptr, HIP_POINTER_ATTRIBUTE_MAPPED, with.device);
  PROBE(hipPointerGetAttribute, "unknown attribute", out<uint64_t>(), static_cast<hipPointer_attribute>(30),
        with.device);
  PROBE(hipHostGetDevicePointer, "no result", kNull<void*>, with.pinned, 0);
  PROBE(hipHostGetDevicePointer, "unknown flag", out<void*>(), with.pinned, kUnknownFlag);
  PROBE(hipHostGetFlags, "no result", nullptr, with.pinned);
  PROBE(hipMemGetAddressRange, "no result", nullptr, nullptr, with.device);
  PROBE(hipMemPtrGetInfo, "no result", with.device, nullptr);
}

void probe_hints(const Fixtures& with) {
  const auto hint = [&](const std::string& what, const void* pointer, size_t size, int device) {
    PROBE(hipMemAdvise, what, pointer, size, hipMemAdviseSetPreferredLocation, device);
    PROBE(hipMemPrefetchAsync, what, pointer, size, device, with.stream);
    const hipMemLocation place{device == hipCpuDeviceId ? hipMemLocationTypeHost : hipMemLocationTypeDevice, device};
    PROBE(hipMemAdvise_v2, what, pointer, size, hipMemAdviseSetPreferredLocation, place);
    PROBE(hipMemPrefetchAsync_v2, what, pointer, size, place, 0, with.stream);
    must(hipStreamSynchronize(with.stream));
  };
  for (const auto& [what, pointer] : every_pointer(with)) hint(what, pointer, 16, 0);
  for (const auto [what, device] : kBadDevices) hint(what, with.managed, kSize, device);
  hint("the host", with.managed, kSize, hipCpuDeviceId);
  hint("size 0", with.managed, 0, 0);
  hint("past the end", with.managed, kSize + 1, 0);
  PROBE(hipMemAdvise_v2, "no place", with.managed, kSize, hipMemAdviseSetPreferredLocation, hipMemLocation{});
  PROBE(hipMemPrefetchAsync_v2, "no place", with.managed, kSize, hipMemLocation{}, 0, with.stream);
  PROBE(hipMemPrefetchAsync_v2, "unknown flag", with.managed, kSize, hipMemLocation{hipMemLocationTypeHost},
        kUnknownFlag, with.stream);
  for (const int advice : {0, 1, 2, 3, 4, 5, 6, 7, 100, 101}) {
    const auto kind = static_cast<hipMemoryAdvise>(advice);
    PROBE(hipMemAdvise, "advice " + text_of(advice), with.managed, kSize, kind, 0);
    PROBE(hipMemAdvise, "advice " + text_of(advice) + " for device 2", with.managed, kSize, kind, 2);
  }
  for_each_stream(with, [&](const std::string& what, hipStream_t stream) {
    PROBE(hipMemPrefetchAsync, what, with.managed, kSize, 0, stream);
  });
  must(hipDeviceSynchronize());
}

}  // namespace

void probe_memory() {
  const Fixtures with;
  probe_pointers(with);
  probe_hints(with);
  probe_allocation(with);
  probe_freeing(with);
  probe_registering(with);
}
