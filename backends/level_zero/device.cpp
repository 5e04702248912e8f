#include "backends/level_zero/device.h"
#include <algorithm>
#include "backends/spirv/rewrite.h"

namespace hfb::level_zero {
namespace {

Result<DeviceInfo> describe(const GpuFacts& gpu) {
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
  return fail(Errc::no_device, "the device has no queue group for kernels");
}

}  // namespace

Result<std::unique_ptr<Gpu>> Gpu::open(Machine& machine, Context& context, ze_device_handle_t handle) {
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
  HFB_TRY(DeviceInfo info, describe(facts));
  return std::make_unique<Gpu>(machine, context, facts, std::move(info));
}

Status Gpu::write_now(MutableBytes to, Bytes from) {
  HFB_CHECK(check_reachable(from));
  return copy_now(to.data(), from.data(), {to.size()});
}

// A module finds a __managed__ variable through a pointer that is written into it, which no launch would check.
Status Gpu::check_reachable(Bytes value) const {
  const Result<const void*> pointer = read_at<const void*>(value, 0, "a pointer");
  const auto memory = pointer ? machine.known_memory.find(*pointer) : std::nullopt;
  if (!memory) return {};
  HFB_TRY(const bool usable, can_use(memory->note));
  if (usable) return {};
  return fail(Errc::unsupported, "a __managed__ variable is in the memory of ",
              printable(memory->note.gpu->properties.name),
              ", which this GPU cannot reach. Make this one the first, with HIP_VISIBLE_DEVICES.");
}

Result<CommandChain*> Gpu::own_chain() {
  const std::lock_guard lock(own_chain_mutex_);
  if (!own_chain_) {
    HFB_TRY(own_chain_, create_chain(ZE_COMMAND_QUEUE_PRIORITY_NORMAL));
  }
  return own_chain_.get();
}

Status Gpu::copy_now(const Rows& to, const Rows& from, Shape shape) {
  HFB_TRY(CommandChain * chain, own_chain());
  HFB_CHECK(chain->append_copy({.visibility = Visibility::host, .reads_shared_memory = true}, to, from, shape));
  return chain->finish();
}

Result<bool> Gpu::can_reach(const Gpu& owner) const {
  if (&owner == this) return true;
  if (&owner.context != &context) return false;
  ze_bool_t allowed = 0;
  HFB_CHECK(HFB_ZE(zeDeviceCanAccessPeer, handle, owner.handle, &allowed));
  return allowed != 0;
}

Result<bool> Gpu::can_use(const MemoryNote& memory) const {
  if (memory.placement == Placement::mapped) return true;
  if (memory.placement == Placement::host) return &memory.gpu->context == &context;
  return can_reach(*memory.gpu);
}

// Within one context, the driver maps a peer's memory when it is used.
Status Gpu::map_peer_memory(Memory&) {
  uses_peers = true;
  return {};
}

}  // namespace hfb::level_zero
