// The calls of libdrm by which ROCr learns about a GPU, and maps exported buffers for it.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <string>

#include "tests/rigs/amd_gpu/gpu_info.h"
#include "tests/rigs/amd_gpu/kfd/buffers.h"
#include "tests/rigs/amd_gpu/kfd/device.h"
#include "tests/rigs/amd_gpu/kfd/exported_buffer.h"
#include "tests/rigs/amd_gpu/topology.h"

using namespace hfb::sim;
using namespace hfb::sim::kfd;

namespace {

struct DrmDevice {
  int descriptor;
  Node node;
};

struct DrmBuffer {
  Node user;
  int descriptor;
  Window window;
};

struct ImportResult {
  DrmBuffer* buffer;
  u64 size;
};

struct BufferInfo {
  u64 size, alignment, heap, flags;
  decltype(ExportedBuffer::metadata) metadata;
};

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int drmOpenRender(int minor) { return open((kRenderDevice + std::to_string(minor)).c_str(), O_RDWR | O_CLOEXEC); }

int drmClose(int descriptor) { return close(descriptor); }

int amdgpu_device_initialize(int descriptor, u32* major, u32* minor, DrmDevice** device) {
  const std::optional<Node> node = the<DeviceFile>().gpu_of(descriptor);
  if (!node) return -EBADF;
  *major = 3;
  *minor = 61;
  *device = new DrmDevice{the<DeviceFile>().open(*node), *node};
  return 0;
}

int amdgpu_device_deinitialize(DrmDevice* device) {
  close(device->descriptor);
  delete device;
  return 0;
}

int amdgpu_device_get_fd(DrmDevice* device) { return device->descriptor; }

const char* amdgpu_get_marketing_name(DrmDevice*) { return kGpuName; }

int amdgpu_query_gpu_info(DrmDevice* device, GpuInfo* info) {
  *info = gpu_info_of(device->node);
  return 0;
}

int amdgpu_bo_import(DrmDevice* device, int, u32 shared, ImportResult* result) {
  const int descriptor = static_cast<int>(shared);
  const std::optional<ExportedBuffer> where = ExportedBuffer::read(descriptor);
  const std::optional<Window> window = where ? where->map() : std::nullopt;
  if (!window) return -EINVAL;
  *result = {new DrmBuffer{device->node, fcntl(descriptor, F_DUPFD_CLOEXEC, 0), *window}, window->size};
  return 0;
}

int amdgpu_bo_free(DrmBuffer* buffer) {
  close(buffer->descriptor);
  delete buffer;
  return 0;
}

// As in libdrm, the flags count for nothing, and every mapping can be read and written.
int amdgpu_bo_va_op(DrmBuffer* buffer, u64 offset, u64 size, Address address, u64, u32 operation) {
  constexpr u32 kMap = 1;
  if (operation != kMap) return -the<Buffers>().unbind(buffer->user, address);
  if ((offset | size | address) % kPageSize != 0 || !buffer->window.holds(offset, size)) return -EINVAL;
  Window part = buffer->window;
  part.storage += offset;
  part.address = address;
  part.size = size;
  return -the<Buffers>().bind(buffer->user, part);
}

int amdgpu_bo_query_info(DrmBuffer* buffer, BufferInfo* info) {
  const std::optional<ExportedBuffer> where = ExportedBuffer::read(buffer->descriptor);
  if (!where) return -EINVAL;
  *info = {.size = where->size, .metadata = where->metadata};
  return 0;
}

int amdgpu_bo_set_metadata(DrmBuffer* buffer, const decltype(ExportedBuffer::metadata)* metadata) {
  std::optional<ExportedBuffer> where = ExportedBuffer::read(buffer->descriptor);
  if (!where) return -EINVAL;
  where->metadata = *metadata;
  return where->write(buffer->descriptor) ? 0 : -EINVAL;
}

// ROCr asks these two where the host could map a buffer. That is not modelled, so each gets the same unused place.
int amdgpu_bo_export(DrmBuffer*, int, u32* handle) {
  *handle = 1;
  return 0;
}

int drmCommandWriteRead(int, unsigned long, u64* offset, unsigned long) {
  *offset = DeviceFile::kSize / 2;
  return 0;
}

}  // extern "C"
#pragma GCC visibility pop
