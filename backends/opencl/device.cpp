// A CPU engine runs kernels in this process, where every address is good, so all kinds of memory come from the heap.
// That keeps allocation out of the engine, which would otherwise search its list of buffers at each launch.
#include "backends/opencl/device.h"

#include <algorithm>
#include <limits>

#include "backends/opencl/module.h"
#include "backends/opencl/queue.h"
#include "backends/spirv/rewrite.h"

namespace hfb::opencl {
namespace {

constexpr std::align_val_t kMemoryAlignment{256};

std::uint32_t saturate(std::uint64_t value) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(value, std::numeric_limits<std::int32_t>::max()));
}

DeviceInfo describe(cl_device_id device) {
  DeviceInfo info{DeviceKind::cpu, device_text(device, CL_DEVICE_NAME), {{{Architecture::spirv}}}};
  info.warp_size = spirv::kWarpSize;
  info.max_block_size =
      std::min(saturate(device_value<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)), spirv::kLargestCpuBlock);
  const auto extents = device_value<std::array<std::size_t, 3>>(device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    info.max_block[axis] = std::min(saturate(extents[axis]), info.max_block_size);
  }
  info.max_grid.fill(std::numeric_limits<std::uint32_t>::max());
  info.shared_memory_per_block = saturate(device_value<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE));
  info.compute_units = device_value<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS);
  info.max_threads_per_unit = info.max_block_size;
  info.clock_khz = device_value<cl_uint>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY) * 1000;
  info.total_memory = device_value<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
  info.l2_cache_size = saturate(device_value<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE));
  info.integrated = true;
  info.has_doubles = device_value<cl_bitfield>(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
  // Kernels are threads of this process.
  info.has_large_bar = info.has_fine_grained_memory = info.has_host_atomics = true;
  info.shares_managed_memory = info.host_reaches_managed_pages = info.uses_pageable_memory = true;
  return info;
}

// Memory that copies treat as the device's. It owns `storage`, which is null for the program's own memory.
class CpuMemory final : public Memory {
 public:
  CpuMemory(Engine& engine, MemoryKind kind, MutableBytes bytes, std::shared_ptr<void> storage)
      : Memory(bytes),
        engine_(engine),
        kind_(kind),
        storage_(std::move(storage)),
        listing_(engine.known_memory.add(bytes)) {}

  ~CpuMemory() override {
    listing_.reset();
    if (kind_ == MemoryKind::managed) engine_.deferred.release_after_others(std::move(storage_));
  }

 private:
  Engine& engine_;
  MemoryKind kind_;
  std::shared_ptr<void> storage_;
  AddressRanges<>::Listing listing_;
};

class CpuDevice final : public Device {
 public:
  CpuDevice(cl_device_id device, ContextHandle context, bool is_adopted)
      : Device(describe(device)), engine_{device, std::move(context), is_adopted} {}

  Result<std::unique_ptr<Module>> load(const ModuleSource& source) override {
    if (source.architecture != Architecture::spirv) return fail(Errc::image_rejected, "not SPIR-V");
    if (!source.is_hip) return fail(Errc::image_rejected, "the opencl backend loads only HIP's images");
    engine_.deferred.collect();
    return load_module(engine_, source.code, info().max_block_size);
  }

  Result<std::unique_ptr<Queue>> create_queue(Priority) override { return opencl::create_queue(*this, engine_); }

  Result<std::unique_ptr<Memory>> allocate(const MemoryRequest& request) override {
    if (request.contiguous) return fail(Errc::unsupported, "the CPU device has no physically contiguous memory");
    const std::size_t size = request.size;
    engine_.deferred.collect();
    // The system would promise more than it has, and end the process when the pages were touched.
    void* start = size <= info().total_memory ? operator new(size, kMemoryAlignment, std::nothrow) : nullptr;
    if (!start) return fail(Errc::out_of_memory, "cannot allocate ", size, " bytes for the CPU device");
    std::shared_ptr<void> storage(start, [](void* block) { operator delete(block, kMemoryAlignment); });
    const MutableBytes bytes(static_cast<std::byte*>(start), size);
    return std::make_unique<CpuMemory>(engine_, request.kind, bytes, std::move(storage));
  }

  Result<std::unique_ptr<Memory>> pin(MutableBytes host, Coherence) override {
    return std::make_unique<CpuMemory>(engine_, MemoryKind::pinned, host, nullptr);
  }

  Status write_now(MutableBytes to, Bytes from) override {
    std::ranges::copy(from, to.begin());
    return {};
  }

 private:
  Engine engine_;
};

}  // namespace

Result<std::unique_ptr<Device>> open_device(cl_device_id device, bool is_adopted) {
  HFB_TRY(auto context, HFB_CL_CREATE(ContextHandle, clCreateContext, nullptr, 1U, &device, nullptr, nullptr));
  return std::make_unique<CpuDevice>(device, std::move(context), is_adopted);
}

}  // namespace hfb::opencl
