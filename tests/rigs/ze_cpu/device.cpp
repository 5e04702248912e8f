// The driver, its devices, and contexts.
#include <algorithm>

#include "backends/spirv/rewrite.h"
#include "runtime/base/settings.h"
#include "tests/rigs/ze_cpu/driver.h"

struct _ze_driver_handle_t {};
struct _ze_device_handle_t {};
struct _ze_context_handle_t {};

namespace hfb::ze_cpu {
namespace {

_ze_driver_handle_t the_driver;
std::array<_ze_device_handle_t, 2> the_devices;

// ZE_CPU_SECOND_DEVICE is "peer" or "apart".
ze_result_t list_devices(ze_driver_handle_t, std::uint32_t* count, ze_device_handle_t* out) {
  const std::uint32_t present = setting("ZE_CPU_SECOND_DEVICE") ? 2 : 1;
  for (std::uint32_t index = 0; out && index < std::min(*count, present); ++index) out[index] = &the_devices[index];
  *count = present;
  return ZE_RESULT_SUCCESS;
}

// The first group only copies, so that a backend that takes group 0 for granted is found out.
constexpr std::array<ze_command_queue_group_property_flags_t, 2> kQueueGroups = {
    ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY,
    ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY | ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE};
static_assert(kQueueGroups[kComputeGroup] & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE);

const DeviceInfo& cpu() { return driver().cpu->info(); }

ze_result_t describe_device(ze_device_handle_t, ze_device_properties_t* out) {
  const bool in_ticks = out->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
  *out = {.stype = out->stype,
          .pNext = out->pNext,
          .type = ZE_DEVICE_TYPE_GPU,
          .coreClockRate = cpu().clock_khz / 1000,
          .maxMemAllocSize = kLargestPlainAllocation,
          .numThreadsPerEU = 8,
          .physicalEUSimdWidth = 8,
          .numEUsPerSubslice = 8,
          .numSubslicesPerSlice = cpu().compute_units,
          .numSlices = 1,
          .timerResolution = in_ticks ? kTimerTicksPerSecond : std::nano::den / kTimerTicksPerSecond,
          .timestampValidBits = kTimerBits,
          .kernelTimestampValidBits = kTimerBits};
  std::ranges::copy(std::string_view("Level Zero test driver on the CPU"), out->name);
  return ZE_RESULT_SUCCESS;
}

ze_result_t describe_compute(ze_device_handle_t, ze_device_compute_properties_t* out) {
  out->maxTotalGroupSize = out->maxGroupSizeX = out->maxGroupSizeY = out->maxGroupSizeZ = cpu().max_block_size;
  out->maxGroupCountX = out->maxGroupCountY = out->maxGroupCountZ = UINT32_MAX;
  out->maxSharedLocalMemory = std::min(cpu().shared_memory_per_block, 64U << 10);
  out->numSubGroupSizes = 1;
  out->subGroupSizes[0] = spirv::kWarpSize;
  return ZE_RESULT_SUCCESS;
}

ze_result_t list_queue_groups(ze_device_handle_t, std::uint32_t* count, ze_command_queue_group_properties_t* out) {
  for (std::size_t group = 0; out && group < std::min<std::size_t>(*count, kQueueGroups.size()); ++group) {
    out[group].flags = kQueueGroups[group];
    out[group].maxMemoryFillPatternSize = sizeof(std::uint32_t);
    out[group].numQueues = 1;
  }
  *count = kQueueGroups.size();
  return ZE_RESULT_SUCCESS;
}

}  // namespace

bool are_peers(ze_device_handle_t first, ze_device_handle_t second) {
  return first == second || setting("ZE_CPU_SECOND_DEVICE") == "peer";
}

}  // namespace hfb::ze_cpu

using namespace hfb::ze_cpu;

HFB_ZE_TABLE(Global, ze_global_dditable_t) {
  table.pfnInit = [](auto) { return initialize(); };
}

HFB_ZE_TABLE(Driver, ze_driver_dditable_t) {
  table.pfnGet = [](auto count, auto out) { return list_one(count, out, [](auto& handle) { handle = &the_driver; }); };
  table.pfnGetApiVersion = [](auto, auto out) {
    *out = ZE_API_VERSION_1_3;
    return ZE_RESULT_SUCCESS;
  };
  table.pfnGetProperties = [](auto, auto out) {
    out->driverVersion = 1;
    return ZE_RESULT_SUCCESS;
  };
}

HFB_ZE_TABLE(Device, ze_device_dditable_t) {
  table.pfnGet = list_devices;
  table.pfnCanAccessPeer = [](auto device, auto peer, auto out) {
    *out = are_peers(device, peer);
    return ZE_RESULT_SUCCESS;
  };
  table.pfnGetProperties = describe_device;
  table.pfnGetComputeProperties = describe_compute;
  table.pfnGetCommandQueueGroupProperties = list_queue_groups;
  table.pfnGetModuleProperties = [](auto, auto out) {
    out->flags = ZE_DEVICE_MODULE_FLAG_FP64 | ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS;
    return ZE_RESULT_SUCCESS;
  };
  table.pfnGetMemoryProperties = [](auto, auto count, auto out) {
    return list_one(count, out, [](auto& memory) { memory.totalSize = cpu().total_memory; });
  };
}

HFB_ZE_TABLE(Context, ze_context_dditable_t) {
  table.pfnCreate = [](auto, auto, auto out) {
    *out = new _ze_context_handle_t;
    return ZE_RESULT_SUCCESS;
  };
  table.pfnDestroy = [](auto context) {
    delete context;
    return ZE_RESULT_SUCCESS;
  };
}
