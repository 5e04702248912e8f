// The calls of libdrm by which ROCr learns about a GPU. Its calls for buffers are not modelled.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <string>

#include "tests/rigs/amd_gpu/kfd/device.h"
#include "tests/rigs/amd_gpu/settings.h"
#include "tests/rigs/amd_gpu/topology.h"

using namespace hfb::sim;
using namespace hfb::sim::kfd;

namespace {

struct DrmDevice {
  int descriptor;
  Node node;
};

// The start of amdgpu_gpu_info, as far as ROCr reads it.
struct GpuInfo {
  u32 device_id;
  u32 revisions[2];
  u32 family;
  u64 flags;
  u64 clocks[2];
  u32 engines_and_pipes[8];
  u32 counter_khz;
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
  *info = {.device_id = device_id_of(device->node),
           .family = the<Settings>().gpu(device->node).board.family,
           .counter_khz = 1'000'000};
  return 0;
}

}  // extern "C"
#pragma GCC visibility pop
