// The driver, its devices, and contexts.
#include <algorithm>

#include "backends/level_zero/newer_api.h"
#include "backends/spirv/rewrite.h"
#include "runtime/base/settings.h"
#include "tests/rigs/ze_cpu/driver.h"

namespace hfb::ze_cpu {
namespace {

// Answers a function that is asked for a count, or for that many items.
template <class Item>
ze_result_t list_all(const std::vector<Item>& items, std::uint32_t* count, Item* out) {
  if (out) std::copy_n(items.begin(), std::min<std::size_t>(*count, items.size()), out);
  *count = static_cast<std::uint32_t>(items.size());
  return ZE_RESULT_SUCCESS;
}

// ZE_CPU_SECOND_DEVICE is "peer", "apart" or "other-driver".
const std::vector<ze_device_handle_t>& all_devices() {
  static const auto& devices = *[] {
    auto* made = new std::vector{new _ze_device_handle_t{new _ze_driver_handle_t}};
    if (const auto second = setting("ZE_CPU_SECOND_DEVICE")) {
      made->push_back(
          new _ze_device_handle_t{second == "other-driver" ? new _ze_driver_handle_t : made->front()->driver});
    }
    return made;
  }();
  return devices;
}

ze_result_t list_drivers(std::uint32_t* count, ze_driver_handle_t* out) {
  std::vector<ze_driver_handle_t> drivers;
  for (ze_device_handle_t device : all_devices()) {
    if (drivers.empty() || drivers.back() != device->driver) drivers.push_back(device->driver);
  }
  return list_all(drivers, count, out);
}

ze_result_t list_devices(ze_driver_handle_t driver, std::uint32_t* count, ze_device_handle_t* out) {
  std::vector<ze_device_handle_t> devices = all_devices();
  std::erase_if(devices, [&](ze_device_handle_t device) { return device->driver != driver; });
  return list_all(devices, count, out);
}

ze_result_t list_extensions(ze_driver_handle_t, std::uint32_t* count, ze_driver_extension_properties_t* out) {
  std::vector<ze_driver_extension_properties_t> extensions(is_old_release() ? 0 : 1);
  for (auto& extension : extensions) std::ranges::copy(level_zero::kSystemMemoryExtension, extension.name);
  return list_all(extensions, count, out);
}

ze_result_t describe_access(ze_device_handle_t, ze_device_memory_access_properties_t* out) {
  constexpr ze_memory_access_cap_flags_t kWithAtomics = ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
  *out = {.stype = out->stype,
          .pNext = out->pNext,
          .hostAllocCapabilities = kWithAtomics,
          .deviceAllocCapabilities = kWithAtomics,
          .sharedSingleDeviceAllocCapabilities = kWithAtomics};
  if (!chip().has_host_atomics) out->hostAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW;
  return ZE_RESULT_SUCCESS;
}

// The first group only copies, so that a backend that takes group 0 for granted is found out.
constexpr std::array<ze_command_queue_group_property_flags_t, 2> kQueueGroups = {
    ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY,
    ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY | ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE};
static_assert(kQueueGroups[kComputeGroup] & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE);

constexpr std::size_t kInitDrivers = 1, kGetRootDevice = 1;  // see set_newer_entry

const DeviceInfo& cpu() { return driver().cpu->info(); }

ze_result_t describe_device(ze_device_handle_t, ze_device_properties_t* out) {
  const bool in_ticks = out->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
  *out = {.stype = out->stype,
          .pNext = out->pNext,
          .type = ZE_DEVICE_TYPE_GPU,
          .vendorId = is_old_release() ? 0 : level_zero::kIntelVendor,  // DPC++ passes over any other's
          .deviceId = chip().id,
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
  set_newer_entry(
      version, table.pfnInit, kInitDrivers, +[](std::uint32_t* count, ze_driver_handle_t* out, const ze_base_desc_t*) {
        const ze_result_t started = initialize();
        return started == ZE_RESULT_SUCCESS ? list_drivers(count, out) : started;
      });
}

HFB_ZE_TABLE(Driver, ze_driver_dditable_t) {
  table.pfnGet = list_drivers;
  table.pfnGetExtensionProperties = list_extensions;
  table.pfnGetExtensionFunctionAddress = [](auto...) {
    driver().serves_sycl = true;  // no one else asks
    return ZE_RESULT_ERROR_INVALID_ARGUMENT;
  };
  table.pfnGetApiVersion = [](auto, auto out) {
    *out = is_old_release() ? ZE_API_VERSION_1_3 : std::bit_cast<ze_api_version_t>(ZE_MAKE_VERSION(1, 15));
    return ZE_RESULT_SUCCESS;
  };
  table.pfnGetProperties = [](auto, auto out) {
    out->driverVersion = 1;
    return ZE_RESULT_SUCCESS;
  };
}

HFB_ZE_TABLE(Device, ze_device_dditable_t) {
  table.pfnGet = list_devices;
  table.pfnGetSubDevices = [](auto, auto count, auto out) { return list_all({}, count, out); };
  table.pfnGetCacheProperties = [](auto, auto count, auto out) {
    return list_one(count, out, [](auto& cache) { cache.cacheSize = cpu().l2_cache_size; });
  };
  table.pfnGetImageProperties = [](auto...) { return ZE_RESULT_SUCCESS; };  // every limit stays 0
  set_newer_entry(
      version, table.pfnPciGetPropertiesExt, kGetRootDevice, +[](ze_device_handle_t, ze_device_handle_t* root) {
        *root = nullptr;
        return ZE_RESULT_SUCCESS;
      });
  table.pfnCanAccessPeer = [](auto device, auto peer, auto out) {
    *out = are_peers(device, peer);
    return ZE_RESULT_SUCCESS;
  };
  table.pfnGetProperties = describe_device;
  table.pfnGetMemoryAccessProperties = describe_access;
  table.pfnGetComputeProperties = describe_compute;
  table.pfnGetCommandQueueGroupProperties = list_queue_groups;
  table.pfnGetModuleProperties = [](auto, auto out) {
    out->spirvVersionSupported = ZE_MAKE_VERSION(1, 4);
    out->flags = ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS;
    if (chip().has_doubles) out->flags |= ZE_DEVICE_MODULE_FLAG_FP64;
    out->maxArgumentsSize = kLargestArguments;
    return ZE_RESULT_SUCCESS;
  };
  table.pfnGetMemoryProperties = [](auto, auto count, auto out) {
    return list_one(count, out, [](auto& memory) { memory.totalSize = cpu().total_memory; });
  };
}

HFB_ZE_TABLE(Context, ze_context_dditable_t) {
  table.pfnCreate = [](auto driver, auto, auto out) {
    *out = new _ze_context_handle_t{driver};
    return ZE_RESULT_SUCCESS;
  };
  table.pfnMakeMemoryResident = [](auto context, auto device, auto start, auto) {
    const std::lock_guard lock(driver().mutex);
    const bool is_known = device->driver == context->driver && context->driver->region_at(start);
    return is_known ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_INVALID_ARGUMENT;
  };
  table.pfnDestroy = [](auto context) {
    delete context;
    return ZE_RESULT_SUCCESS;
  };
}
