#include "backends/level_zero/device.h"

#include <algorithm>
#include <limits>

#include "backends/level_zero/module.h"
#include "backends/level_zero/queue.h"
#include "backends/spirv/rewrite.h"

namespace hfb::level_zero {
namespace {

constexpr std::size_t kMemoryAlignment = 256;

Result<DeviceInfo> describe(ze_device_handle_t device, const ze_device_properties_t& properties) {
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

class GpuMemory final : public Memory {
 public:
  GpuMemory(Gpu& gpu, MemoryKind kind, MemoryHandle storage, std::size_t size)
      : Memory({static_cast<std::byte*>(storage.get()), size}),
        context_(gpu.context),
        kind_(kind),
        storage_(std::move(storage)),
        listing_(context_.known_memory.add(bytes(), kind == MemoryKind::device ? &gpu : nullptr)) {}

  ~GpuMemory() override {
    listing_.reset();
    if (kind_ == MemoryKind::managed) context_.deferred.release_after_others(std::move(storage_));
  }

 private:
  Context& context_;
  MemoryKind kind_;
  MemoryHandle storage_;
  KnownMemory::Listing listing_;
};

class GpuDevice final : public Device {
 public:
  GpuDevice(DeviceInfo info, std::unique_ptr<Gpu> gpu) : Device(std::move(info)), gpu_(std::move(gpu)) {}

  Result<std::unique_ptr<Module>> load(const ModuleSource& source) override {
    gpu_->context.deferred.collect();
    return load_module(*gpu_, source, info().max_block_size);
  }

  Result<std::unique_ptr<Queue>> create_queue(Priority) override { return level_zero::create_queue(*gpu_); }

  Result<std::unique_ptr<Memory>> allocate(const MemoryRequest& request) override {
    const MemoryKind kind = request.kind;
    const std::size_t size = request.size;
    Context& context = gpu_->context;
    context.deferred.collect();
    // The driver refuses an argument that points outside every allocation, and the end of an array is a fair one.
    const std::size_t padded = size + (size < std::numeric_limits<std::size_t>::max() ? 1 : 0);
    const ze_relaxed_allocation_limits_exp_desc_t relaxed{ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC, nullptr,
                                                          ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};
    const void* extension = padded > gpu_->properties.maxMemAllocSize ? &relaxed : nullptr;
    void* start = nullptr;
    if (kind == MemoryKind::device) {
      const ze_device_mem_alloc_desc_t device{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC, extension};
      HFB_CHECK(
          HFB_ZE(zeMemAllocDevice, context.handle.get(), &device, padded, kMemoryAlignment, gpu_->handle, &start));
    } else {
      // Managed memory too: the host may touch it while a kernel runs, which a shared allocation does not allow.
      const ze_host_mem_alloc_desc_t host{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC, extension};
      HFB_CHECK(HFB_ZE(zeMemAllocHost, context.handle.get(), &host, padded, kMemoryAlignment, &start));
    }
    return std::make_unique<GpuMemory>(*gpu_, kind, MemoryHandle(start, {context.handle.get()}), size);
  }

  Result<std::unique_ptr<Memory>> pin(MutableBytes, Coherence) override {
    return fail(Errc::unsupported, "Level Zero cannot pin existing memory; allocate it with hipHostMalloc");
  }

  Status write_now(MutableBytes to, Bytes from) override { return gpu_->copy_now(to, from); }

  Result<bool> can_access(const Device& owner) override {
    return gpu_->can_access(*static_cast<const GpuDevice&>(owner).gpu_);
  }

  // Within one context, the driver maps a peer's memory when it is used.
  Status map_peer_memory(Memory&) override { return {}; }

 private:
  std::unique_ptr<Gpu> gpu_;
};

}  // namespace

Result<std::unique_ptr<Device>> open_device(Context& context, ze_device_handle_t device) {
  // This structure type has the timer's rate in ticks a second, where the older one rounds it to whole nanoseconds.
  ze_device_properties_t properties{.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2, .type = ZE_DEVICE_TYPE_CPU};
  HFB_CHECK(HFB_ZE(zeDeviceGetProperties, device, &properties));
  if (properties.type != ZE_DEVICE_TYPE_GPU) return fail(Errc::no_device, printable(properties.name), " is not a GPU");
  HFB_TRY(const std::uint32_t group, find_compute_group(device));
  HFB_TRY(DeviceInfo info, describe(device, properties));
  return std::make_unique<GpuDevice>(std::move(info), std::make_unique<Gpu>(context, device, properties, group));
}

}  // namespace hfb::level_zero
