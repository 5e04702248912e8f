#include "backends/level_zero/device.h"

#include <algorithm>

#include "backends/level_zero/memory.h"
#include "backends/level_zero/module.h"
#include "backends/level_zero/queue.h"
#include "backends/spirv/rewrite.h"

namespace hfb::level_zero {
namespace {

Result<DeviceInfo> describe(const Gpu& gpu) {
  ze_device_handle_t device = gpu.handle;
  const ze_device_properties_t& properties = gpu.properties;
  ze_device_compute_properties_t compute{ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
  HFB_CHECK(HFB_ZE(zeDeviceGetComputeProperties, device, &compute));
  ze_device_module_properties_t modules{ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES};
  HFB_CHECK(HFB_ZE(zeDeviceGetModuleProperties, device, &modules));
  const ze_device_memory_properties_t blank{ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES};
  HFB_TRY(const auto memories, HFB_ZE_LIST(blank, zeDeviceGetMemoryProperties, device));

  // Only the driver knows which chip a native image is for.
  DeviceInfo info{DeviceKind::intel_gpu, properties.name, {{{Architecture::intel_gpu}, {Architecture::spirv}}}};
  std::ranges::copy(properties.uuid.id, info.uuid.begin());
  info.warp_size = spirv::kWarpSize;
  info.max_block_size = compute.maxTotalGroupSize;
  info.max_block = {compute.maxGroupSizeX, compute.maxGroupSizeY, compute.maxGroupSizeZ};
  info.max_grid = {compute.maxGroupCountX, compute.maxGroupCountY, compute.maxGroupCountZ};
  info.shared_memory_per_block = compute.maxSharedLocalMemory;
  // A block runs on one subslice.
  info.compute_units = properties.numSlices * properties.numSubslicesPerSlice;
  info.max_threads_per_unit = properties.numEUsPerSubslice * properties.numThreadsPerEU * spirv::kWarpSize;
  info.clock_khz = properties.coreClockRate * 1000;
  for (const ze_device_memory_properties_t& memory : memories) {
    info.total_memory += memory.totalSize;
    info.memory_clock_khz = memory.maxClockRate * 1000;
    info.memory_bus_width = memory.maxBusWidth;
  }
  info.integrated = (properties.flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED) != 0;
  info.has_doubles = (modules.flags & ZE_DEVICE_MODULE_FLAG_FP64) != 0;
  info.has_host_atomics = (gpu.access.hostAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC) != 0;
  info.shares_managed_memory =
      (gpu.access.sharedSingleDeviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT) != 0;
  info.host_reaches_managed_pages = info.integrated;
  info.uses_pageable_memory = gpu.uses_any_host_memory();
  info.pci_chip_id = properties.deviceId;
  return info;
}

Result<std::uint32_t> find_compute_group(ze_device_handle_t device) {
  const ze_command_queue_group_properties_t blank{ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES};
  HFB_TRY(const auto groups, HFB_ZE_LIST(blank, zeDeviceGetCommandQueueGroupProperties, device));
  for (std::uint32_t group = 0; group < groups.size(); ++group) {
    if (groups[group].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE) return group;
  }
  return fail(Errc::no_device, "the device has no engine for kernels");
}

class GpuDevice final : public Device {
 public:
  GpuDevice(DeviceInfo info, std::unique_ptr<Gpu> gpu) : Device(std::move(info)), gpu_(std::move(gpu)) {}

  Result<std::unique_ptr<Module>> load(const ModuleSource& source) override {
    gpu_->context.deferred.collect();
    return load_module(*gpu_, source, info());
  }

  Result<std::unique_ptr<Queue>> create_queue(Priority priority) override {
    return level_zero::create_queue(*this, *gpu_, priority);
  }

  Result<std::unique_ptr<Memory>> allocate(const MemoryRequest& request) override {
    gpu_->context.deferred.collect();
    return allocate_memory(*gpu_, request);
  }

  Result<std::unique_ptr<Memory>> pin(MutableBytes host, Coherence coherence) override {
    if (coherence == Coherence::uncached)
      return fail(Errc::unsupported, "Level Zero cannot make registered memory uncached; use hipHostMalloc");
    return pin_memory(*gpu_, host);
  }

  // Managed memory is coarse-grained as it is. Nor is the driver told that memory is mostly read: with a preferred
  // place as well, Intel's would stop bringing it back to the host, and so change the program's results.
  Status advise(Bytes range, Advice advice, const Device* here) override {
    if (advice == Advice::fine_grained && !info().shares_managed_memory) {
      return fail(Errc::unsupported,
                  "managed memory is always coarse-grained on this GPU. Use hipHostMalloc for fine-grained memory.");
    }
    if (advice == Advice::preferred_here && here) {
      return gpu_of(*here).advise(range, ZE_MEMORY_ADVICE_SET_PREFERRED_LOCATION);
    }
    if (advice != Advice::preferred_here && advice != Advice::preferred_nowhere) return {};
    for (Gpu* gpu : gpu_->machine.gpus) HFB_CHECK(gpu->advise(range, ZE_MEMORY_ADVICE_CLEAR_PREFERRED_LOCATION));
    return {};
  }

  Status write_now(MutableBytes to, Bytes from) override {
    HFB_CHECK(check_reachable(from));
    return gpu_->copy_now(to, from);
  }

  bool knows(const void* address) override {
    const Result<bool> allocated = gpu_->context.has_allocated(address);
    return allocated && *allocated;
  }

  Result<bool> can_access(const Device& owner) override { return gpu_->can_access(gpu_of(owner)); }

  // Within one context, the driver maps a peer's memory when it is used.
  Status map_peer_memory(Memory&) override {
    gpu_->uses_peers = true;
    return {};
  }

 private:
  static Gpu& gpu_of(const Device& device) { return *static_cast<const GpuDevice&>(device).gpu_; }

  // A module finds a __managed__ variable through a pointer that is written into it, which no launch would check.
  Status check_reachable(Bytes value) const {
    const Result<const void*> pointer = read_at<const void*>(value, 0, "a pointer");
    const auto memory = pointer ? gpu_->machine.known_memory.find(*pointer) : std::nullopt;
    if (!memory) return {};
    HFB_TRY(const bool usable, gpu_->can_use(memory->note));
    if (usable) return {};
    return fail(Errc::unsupported, "a __managed__ variable is in the memory of ",
                printable(memory->note.gpu->properties.name),
                ", which this GPU cannot reach. Make this one the first, with HIP_VISIBLE_DEVICES.");
  }

  std::unique_ptr<Gpu> gpu_;
};

}  // namespace

Result<OpenedDevice> open_device(Machine& machine, Context& context, ze_device_handle_t handle) {
  // This structure type has the timer's rate in ticks a second, where the older one rounds it to whole nanoseconds.
  GpuFacts facts{handle,
                 {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2, .type = ZE_DEVICE_TYPE_CPU},
                 {ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES}};
  HFB_CHECK(HFB_ZE(zeDeviceGetProperties, handle, &facts.properties));
  if (facts.properties.type != ZE_DEVICE_TYPE_GPU) {
    return fail(Errc::no_device, printable(facts.properties.name), " is not a GPU");
  }
  HFB_CHECK(HFB_ZE(zeDeviceGetMemoryAccessProperties, handle, &facts.access));
  HFB_TRY(facts.queue_group, find_compute_group(handle));
  auto gpu = std::make_unique<Gpu>(machine, context, facts);
  HFB_TRY(DeviceInfo info, describe(*gpu));
  Gpu* borrowed = gpu.get();
  return OpenedDevice{std::make_unique<GpuDevice>(std::move(info), std::move(gpu)), borrowed};
}

}  // namespace hfb::level_zero
