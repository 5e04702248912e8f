// The thunk's functions for memory.
#include "tests/rigs/amd_gpu/settings.h"
#include "tests/rigs/amd_gpu/thunk/allocations.h"

using namespace hfb::sim;

namespace {

Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }

HSAKMT_STATUS status_of(bool known) { return known ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_INVALID_PARAMETER; }

HSAKMT_STATUS map(void* pointer, u64 size, std::span<const Node> nodes, HSAuint64* device_address) {
  const auto address = the<Allocations>().map(address_of(pointer), size, nodes);
  if (address && device_address) *device_address = *address;
  return status_of(address.has_value());
}

}  // namespace

HSAKMT_STATUS hsaKmtAllocMemory(HSAuint32 node, HSAuint64 size, HsaMemFlags flags, void** pointer) {
  const auto address = the<Allocations>().allocate(node, size, flags);
  if (!address) return HSAKMT_STATUS_NO_MEMORY;
  *pointer = reinterpret_cast<void*>(*address);
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtFreeMemory(void* pointer, HSAuint64) {
  return status_of(the<Allocations>().free(address_of(pointer)));
}

// The header of 5.2 lacks it.
extern "C" [[gnu::visibility("default")]] HSAKMT_STATUS hsaKmtAvailableMemory(HSAuint32 node, HSAuint64* size) {
  *size = the<Allocations>().free_vram(node);
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtRegisterMemoryWithFlags(void* pointer, HSAuint64 size, HsaMemFlags flags) {
  return status_of(the<Allocations>().pin(address_of(pointer), size, flags));
}

HSAKMT_STATUS hsaKmtDeregisterMemory(void* pointer) { return status_of(the<Allocations>().unpin(address_of(pointer))); }

HSAKMT_STATUS hsaKmtMapMemoryToGPUNodes(void* pointer, HSAuint64 size, HSAuint64* device_address, HsaMemMapFlags,
                                        HSAuint64 node_count, HSAuint32* nodes) {
  return map(pointer, size, {nodes, node_count}, device_address);
}

HSAKMT_STATUS hsaKmtMapMemoryToGPU(void* pointer, HSAuint64 size, HSAuint64* device_address) {
  return map(pointer, size, the<Settings>().gpu_nodes(), device_address);
}

HSAKMT_STATUS hsaKmtUnmapMemoryToGPU(void* pointer) { return status_of(the<Allocations>().unmap(address_of(pointer))); }

HSAKMT_STATUS hsaKmtQueryPointerInfo(const void* pointer, HsaPointerInfo* info) {
  *info = {.Type = HSA_POINTER_UNKNOWN};
  return the<Allocations>().describe(address_of(pointer), *info) ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_ERROR;
}

HSAKMT_STATUS hsaKmtSetMemoryUserData(const void* pointer, void* data) {
  return status_of(the<Allocations>().set_user_data(address_of(pointer), data));
}

// There are no caches, so every policy holds.
HSAKMT_STATUS hsaKmtSetMemoryPolicy(HSAuint32, HSAuint32, HSAuint32, void*, HSAuint64) { return HSAKMT_STATUS_SUCCESS; }

// Shared virtual memory, and sharing with other processes or with graphics, are not modelled.
HSAKMT_STATUS hsaKmtSVMSetAttr(void*, HSAuint64, unsigned, HSA_SVM_ATTRIBUTE*) { return HSAKMT_STATUS_NOT_SUPPORTED; }
HSAKMT_STATUS hsaKmtSVMGetAttr(void*, HSAuint64, unsigned, HSA_SVM_ATTRIBUTE*) { return HSAKMT_STATUS_NOT_SUPPORTED; }
HSAKMT_STATUS hsaKmtShareMemory(void*, HSAuint64, HsaSharedMemoryHandle*) { return HSAKMT_STATUS_NOT_SUPPORTED; }
HSAKMT_STATUS hsaKmtRegisterSharedHandle(const HsaSharedMemoryHandle*, void**, HSAuint64*) {
  return HSAKMT_STATUS_NOT_SUPPORTED;
}
HSAKMT_STATUS hsaKmtRegisterSharedHandleToNodes(const HsaSharedMemoryHandle*, void**, HSAuint64*, HSAuint64,
                                                HSAuint32*) {
  return HSAKMT_STATUS_NOT_SUPPORTED;
}
HSAKMT_STATUS hsaKmtRegisterGraphicsHandleToNodes(HSAuint64, HsaGraphicsResourceInfo*, HSAuint64, HSAuint32*) {
  return HSAKMT_STATUS_NOT_SUPPORTED;
}
