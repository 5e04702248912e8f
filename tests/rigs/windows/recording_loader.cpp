// A ze_loader.dll with one GPU that runs nothing. It prints the modules and launches that it is given, saves each
// module as module-N.bin, and reports any call that a real driver could deadlock or crash in.
//
//   RECORDER_STALL=wait    nothing completes after the first launch
//   RECORDER_STALL=build   zeModuleCreate blocks until recorder_resume is called
#include <level_zero/ze_api.h>

#include <atomic>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>

#include "runtime/base/bytes.h"
#include "runtime/base/os/lifecycle.h"
#include "runtime/base/os/system_windows.h"
#include "runtime/base/settings.h"
#include "tests/windows/sources/say.h"

using namespace hfb;

struct _ze_module_handle_t {
  int number;
  std::string bytes;
  std::map<std::string, std::array<std::byte, 256>> variables;
};

struct _ze_kernel_handle_t {
  std::string name;
  std::string size;
  std::map<std::uint32_t, std::string> arguments;
};

namespace {

constexpr ze_result_t kDone = ZE_RESULT_SUCCESS;

std::atomic<int> modules = 0;
std::atomic<bool> has_launched = false;
std::atomic<int> stalled_threads = 0;
std::atomic<bool> may_resume = false;

struct Allocation {
  std::size_t size;
  const char* kind;
};
std::mutex allocations_mutex;
std::map<std::uintptr_t, Allocation> allocations;

ze_result_t enter(const char* call) {
  if (other_threads_were_killed()) {
    say("%s during shutdown\n", call);
  } else if (holds_loader_lock()) {
    say("%s under the loader lock\n", call);
  }
  return kDone;
}

void stall() {
  ++stalled_threads;
  while (!may_resume) Sleep(1);
}

// For the objects that have no state.
template <class Handle>
ze_result_t create(const char* call, Handle* handle) {
  static int anything;
  *handle = reinterpret_cast<Handle>(&anything);
  return enter(call);
}

ze_result_t allocate(const char* call, const char* kind, std::size_t size, void** memory) {
  *memory = VirtualAlloc(nullptr, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
  const std::lock_guard lock(allocations_mutex);
  allocations[address_of(*memory)] = {size, kind};
  return enter(call);
}

// A pointer as "device+8", and anything else as its bytes.
std::string describe_argument(Bytes value) {
  if (const auto address = read_at<std::uintptr_t>(value, 0, ""); address && value.size() == sizeof(void*)) {
    const std::lock_guard lock(allocations_mutex);
    for (const auto& [start, allocation] : allocations) {
      if (*address - start < allocation.size) return concat(allocation.kind, '+', *address - start);
    }
  }
  std::string digits;
  for (const std::byte byte : value) digits += hex(std::to_integer<unsigned>(byte) | 0x100).substr(3);
  return digits;
}

const char* residence_of(const void* address) {
  MEMORY_BASIC_INFORMATION region{};
  VirtualQuery(address, &region, sizeof region);
  return region.Type == MEM_IMAGE ? "a module" : region.Type == MEM_MAPPED ? "a mapped view" : "private memory";
}

}  // namespace

EXPORTED void recorder_await_stall() {
  while (stalled_threads == 0) Sleep(1);
}

EXPORTED void recorder_resume() { may_resume = true; }

// ---- The device ----

ze_result_t zeInit(ze_init_flags_t) { return enter(__func__); }

ze_result_t zeDriverGet(std::uint32_t* count, ze_driver_handle_t* drivers) {
  *count = 1;
  return drivers ? create(__func__, drivers) : enter(__func__);
}

ze_result_t zeDriverGetApiVersion(ze_driver_handle_t, ze_api_version_t* version) {
  *version = ZE_API_VERSION_1_3;
  return enter(__func__);
}

ze_result_t zeDeviceGet(ze_driver_handle_t, std::uint32_t* count, ze_device_handle_t* devices) {
  *count = 1;
  return devices ? create(__func__, devices) : enter(__func__);
}

ze_result_t zeDeviceGetProperties(ze_device_handle_t, ze_device_properties_t* properties) {
  properties->type = ZE_DEVICE_TYPE_GPU;
  properties->maxMemAllocSize = 1 << 30;
  properties->timerResolution = 1'000'000;
  std::ranges::copy("Recorder", properties->name);
  return enter(__func__);
}

ze_result_t zeDeviceGetComputeProperties(ze_device_handle_t, ze_device_compute_properties_t* limits) {
  limits->maxTotalGroupSize = limits->maxGroupSizeX = limits->maxGroupSizeY = limits->maxGroupSizeZ = 256;
  limits->maxGroupCountX = limits->maxGroupCountY = limits->maxGroupCountZ = UINT32_MAX;
  return enter(__func__);
}

ze_result_t zeDeviceGetCommandQueueGroupProperties(ze_device_handle_t, std::uint32_t* count,
                                                   ze_command_queue_group_properties_t* groups) {
  *count = 1;
  if (groups) groups->flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
  return enter(__func__);
}

// ---- Memory ----

ze_result_t zeMemAllocDevice(ze_context_handle_t, const ze_device_mem_alloc_desc_t*, std::size_t size, std::size_t,
                             ze_device_handle_t, void** memory) {
  return allocate(__func__, "device", size, memory);
}

ze_result_t zeMemAllocHost(ze_context_handle_t, const ze_host_mem_alloc_desc_t*, std::size_t size, std::size_t,
                           void** memory) {
  return allocate(__func__, "host", size, memory);
}

// ---- Modules and launches ----

ze_result_t zeModuleCreate(ze_context_handle_t, ze_device_handle_t, const ze_module_desc_t* image,
                           ze_module_handle_t* module, ze_module_build_log_handle_t*) {
  if (setting("RECORDER_STALL") == "build") stall();
  *module = new _ze_module_handle_t{++modules, {image->pInputModule, image->pInputModule + image->inputSize}};
  std::ofstream(concat("module-", (*module)->number, ".bin"), std::ios::binary) << (*module)->bytes;
  if (image->format == ZE_MODULE_FORMAT_NATIVE) {
    say("module %d: native, in %s\n", (*module)->number, residence_of(image->pInputModule));
  } else {
    say("module %d: SPIR-V\n", (*module)->number);
  }
  return enter(__func__);
}

ze_result_t zeModuleDestroy(ze_module_handle_t module) {
  say("module %d destroyed\n", module->number);
  delete module;
  return enter(__func__);
}

// What it was given serves as its compiled form.
ze_result_t zeModuleGetNativeBinary(ze_module_handle_t module, std::size_t* size, std::uint8_t* binary) {
  *size = module->bytes.size();
  if (binary) std::ranges::copy(module->bytes, binary);
  return enter(__func__);
}

ze_result_t zeModuleGetGlobalPointer(ze_module_handle_t module, const char* name, std::size_t*, void** address) {
  *address = module->variables[name].data();
  return enter(__func__);
}

ze_result_t zeKernelCreate(ze_module_handle_t module, const ze_kernel_desc_t* wanted, ze_kernel_handle_t* kernel) {
  if (module->bytes.find(wanted->pKernelName) == std::string::npos) return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
  *kernel = new _ze_kernel_handle_t{wanted->pKernelName};
  return enter(__func__);
}

ze_result_t zeKernelDestroy(ze_kernel_handle_t kernel) {
  delete kernel;
  return enter(__func__);
}

ze_result_t zeKernelSetGroupSize(ze_kernel_handle_t kernel, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  kernel->size = concat(x, 'x', y, 'x', z);
  return enter(__func__);
}

ze_result_t zeKernelSetArgumentValue(ze_kernel_handle_t kernel, std::uint32_t index, std::size_t size,
                                     const void* value) {
  kernel->arguments[index] = value ? describe_argument({static_cast<const std::byte*>(value), size}) : "null";
  return enter(__func__);
}

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list_handle_t, ze_kernel_handle_t kernel,
                                            const ze_group_count_t* groups, ze_event_handle_t, std::uint32_t,
                                            ze_event_handle_t*) {
  std::string line = concat(kernel->name, ": ", groups->groupCountX, 'x', groups->groupCountY, 'x', groups->groupCountZ,
                            " of ", kernel->size, ',');
  for (const auto& [index, argument] : kernel->arguments) line += ' ' + argument;
  say("%s\n", line.c_str());
  has_launched = true;
  return enter(__func__);
}

ze_result_t zeCommandListAppendMemoryCopy(ze_command_list_handle_t, void* to, const void* from, std::size_t size,
                                          ze_event_handle_t, std::uint32_t, ze_event_handle_t*) {
  std::memcpy(to, from, size);
  return enter(__func__);
}

ze_result_t zeEventHostSynchronize(ze_event_handle_t, std::uint64_t timeout) {
  enter(timeout == 0 ? "a query" : "a wait");
  if (!has_launched || setting("RECORDER_STALL") != "wait") return kDone;
  if (timeout == 0) return ZE_RESULT_NOT_READY;
  stall();
  return kDone;
}

// ---- What has nothing to record ----

ze_result_t zeContextCreate(ze_driver_handle_t, const ze_context_desc_t*, ze_context_handle_t* context) {
  return create(__func__, context);
}

ze_result_t zeCommandListCreateImmediate(ze_context_handle_t, ze_device_handle_t, const ze_command_queue_desc_t*,
                                         ze_command_list_handle_t* list) {
  return create(__func__, list);
}

ze_result_t zeEventPoolCreate(ze_context_handle_t, const ze_event_pool_desc_t*, std::uint32_t, ze_device_handle_t*,
                              ze_event_pool_handle_t* pool) {
  return create(__func__, pool);
}

ze_result_t zeEventCreate(ze_event_pool_handle_t, const ze_event_desc_t*, ze_event_handle_t* event) {
  return create(__func__, event);
}

// The caller clears its own arguments, so one signature does for all.
#define SUCCEEDS(name)                                   \
  EXPORTED ze_result_t succeeds_##name() __asm__(#name); \
  ze_result_t succeeds_##name() { return enter(#name); }

SUCCEEDS(zeCommandListAppendBarrier)
SUCCEEDS(zeCommandListAppendMemAdvise)
SUCCEEDS(zeCommandListAppendMemoryCopyRegion)
SUCCEEDS(zeCommandListAppendMemoryFill)
SUCCEEDS(zeCommandListAppendMemoryPrefetch)
SUCCEEDS(zeCommandListAppendWriteGlobalTimestamp)
SUCCEEDS(zeCommandListDestroy)
SUCCEEDS(zeContextDestroy)
SUCCEEDS(zeContextMakeMemoryResident)
SUCCEEDS(zeDeviceCanAccessPeer)
SUCCEEDS(zeDeviceGetMemoryAccessProperties)
SUCCEEDS(zeDeviceGetMemoryProperties)
SUCCEEDS(zeDeviceGetModuleProperties)
SUCCEEDS(zeDriverGetExtensionProperties)
SUCCEEDS(zeDriverGetProperties)
SUCCEEDS(zeEventDestroy)
SUCCEEDS(zeEventHostReset)
SUCCEEDS(zeEventHostSignal)
SUCCEEDS(zeEventPoolDestroy)
SUCCEEDS(zeKernelGetProperties)
SUCCEEDS(zeKernelSetIndirectAccess)
SUCCEEDS(zeMemAllocShared)
SUCCEEDS(zeMemFree)
SUCCEEDS(zeDeviceGetSubDevices)
SUCCEEDS(zeMemGetAddressRange)
SUCCEEDS(zeMemGetAllocProperties)
SUCCEEDS(zeModuleBuildLogDestroy)
SUCCEEDS(zeModuleBuildLogGetString)
