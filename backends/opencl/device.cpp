// A CPU driver runs kernels in this process, where every address is good, so all kinds of memory come from the heap.
// That keeps allocation out of the driver, which would otherwise search its list of buffers at each launch.
#include "backends/opencl/device.h"
#include <algorithm>
#include <limits>
#include "backends/spirv/rewrite.h"
#include "runtime/base/aligned_memory.h"

namespace hfb::opencl {
namespace {

constexpr std::size_t kMemoryAlignment = 256;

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
  CpuMemory(CpuDevice& device, MemoryKind kind, MutableBytes bytes, std::shared_ptr<void> storage)
      : Memory(bytes),
        device_(device),
        kind_(kind),
        storage_(std::move(storage)),
        listing_(device.known_memory.add(bytes)) {}

  ~CpuMemory() override {
    listing_.reset();
    if (kind_ == MemoryKind::managed) device_.deferred.release_after_others(std::move(storage_));
  }

 private:
  CpuDevice& device_;
  MemoryKind kind_;
  std::shared_ptr<void> storage_;
  AddressRanges<>::Listing listing_;
};

}  // namespace

CpuDevice::CpuDevice(cl_device_id handle, ContextHandle context, bool is_adopted)
    : Device(describe(handle)), handle(handle), context(std::move(context)), is_adopted(is_adopted) {
  if (device_text(handle, CL_DEVICE_EXTENSIONS).find("cl_intel_unified_shared_memory") == std::string::npos) return;
  describe_memory_ = reinterpret_cast<clGetMemAllocInfoINTEL_fn>(
      api().clGetExtensionFunctionAddressForPlatform(platform_of(handle), "clGetMemAllocInfoINTEL"));
}

Result<std::unique_ptr<Memory>> CpuDevice::allocate(const MemoryRequest& request) {
  if (request.contiguous) return fail(Errc::unsupported, "the CPU device has no physically contiguous memory");
  const std::size_t size = request.size;
  deferred.collect();
  // The system would promise more than it has, and end the process when the pages were touched.
  std::shared_ptr<void> storage = size <= info().total_memory ? allocate_aligned(size, kMemoryAlignment) : nullptr;
  if (!storage) return fail(Errc::out_of_memory, "cannot allocate ", size, " bytes for the CPU device");
  const MutableBytes bytes(static_cast<std::byte*>(storage.get()), size);
  return std::make_unique<CpuMemory>(*this, request.kind, bytes, std::move(storage));
}

Result<std::unique_ptr<Memory>> CpuDevice::pin(MutableBytes host, Coherence) {
  return std::make_unique<CpuMemory>(*this, MemoryKind::pinned, host, nullptr);
}

Status CpuDevice::write_now(MutableBytes to, Bytes from) {
  std::ranges::copy(from, to.begin());
  return {};
}

// Only unified shared memory, which is SYCL's, can be asked about. Any other is host memory like the rest.
std::optional<ForeignMemory> CpuDevice::find_foreign(const void* address) {
  if (!describe_memory_) return std::nullopt;
  const auto ask = [&]<class T>(cl_mem_info_intel name, T) {
    return query<T>(describe_memory_, context.get(), address, name);
  };
  const cl_uint type = ask(CL_MEM_ALLOC_TYPE_INTEL, cl_uint{});
  if (type == 0 || type == CL_MEM_TYPE_UNKNOWN_INTEL) return std::nullopt;
  const MutableBytes bytes(ask(CL_MEM_ALLOC_BASE_PTR_INTEL, MutableBytes::pointer{}),
                           ask(CL_MEM_ALLOC_SIZE_INTEL, std::size_t{}));
  if (type == CL_MEM_TYPE_DEVICE_INTEL) return ForeignMemory{bytes, MemoryKind::device};
  return ForeignMemory{bytes, type == CL_MEM_TYPE_SHARED_INTEL ? MemoryKind::managed : MemoryKind::pinned};
}

Result<QueueHandle> CpuDevice::create_command_queue() const {
  constexpr cl_queue_properties kProperties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  return HFB_CL_CREATE(QueueHandle, clCreateCommandQueueWithProperties, context.get(), handle, +kProperties);
}

Status CpuDevice::wait(cl_event command) {
  const Status waited = wait_for_event(command);
  if (status_of(command) < CL_COMPLETE) has_failed = true;
  return waited ? check_not_lost() : waited;
}

bool has_ended(cl_event event) {
  serve_loader_calls();
  return status_of(event) <= CL_COMPLETE;
}

Status wait_for_event(cl_event event) {
  const auto is_over = [event] { return status_of(event) <= CL_COMPLETE; };
  // The walk of the stack costs no time that would not be spent waiting.
  if (!is_over() && may_hold_loader_lock()) serve_loader_calls_until(is_over);
  return HFB_CL(clWaitForEvents, 1, &event);
}

}  // namespace hfb::opencl
