#include "backends/opencl/backend.h"

#include <algorithm>
#include <chrono>
#include <mutex>

#include "backends/opencl/device.h"
#include "backends/opencl/exit_guard.h"
#include "backends/opencl/hosting/loader_lock.h"
#include "backends/opencl/hosting/platforms.h"
#include "backends/opencl/hosting/pocl.h"
#include "backends/opencl/hosting/pocl_settings.h"
#include "backends/opencl/hosting/threads.h"
#include "runtime/base/log.h"

namespace hfb::opencl {
namespace {

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(std::unique_ptr<Device> device) { devices_.push_back(std::move(device)); }
};

std::string platform_text(cl_platform_id platform, cl_platform_info name) {
  return query_text(api().clGetPlatformInfo, platform, name);
}

// While one thread's first query starts PoCL, it tells every other thread that it has no device. The wait has a limit,
// because starting needs the dynamic loader's lock, which the thread that waits may be holding.
cl_device_id find_cpu(cl_platform_id platform) {
  static std::timed_mutex starting;
  const std::unique_lock turn(starting, std::chrono::seconds(10));
  cl_device_id device = nullptr;
  return api().clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr) == CL_SUCCESS ? device : nullptr;
}

// What a device lacks of all that HIP's programs need.
std::vector<std::string> shortcomings(cl_device_id device) {
  std::vector<std::string> lacks;
  if (device_text(device, CL_DEVICE_IL_VERSION).find("SPIR-V") == std::string::npos) {
    lacks.emplace_back("does not take SPIR-V");
  }
  // Such a driver still builds a module that has some, and gives each kernel its own copy.
  if (device_value<std::size_t>(device, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) == 0) {
    lacks.emplace_back("has no program-scope variables");
  }
  // Kernels are given heap memory, which takes more than sharing the driver's own buffers.
  if (!(device_value<cl_bitfield>(device, CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM)) {
    lacks.emplace_back("does not share memory with the host");
  }
  if (!(device_value<cl_bitfield>(device, CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL)) {
    lacks.emplace_back("cannot queue host functions");
  }
  return lacks;
}

bool is_adopted_pocl(cl_platform_id platform) {
  return has_adopted_pocl() && platform_text(platform, CL_PLATFORM_VENDOR) == "The pocl project";
}

std::string name_of(cl_platform_id platform) { return printable(platform_text(platform, CL_PLATFORM_NAME)); }

Status check_suits(cl_platform_id platform, cl_device_id device) {
  const std::vector<std::string> lacks = shortcomings(device);
  if (lacks.empty()) return {};
  return fail(Errc::no_device, name_of(platform), ' ', printable(device_text(device, CL_DRIVER_VERSION)), ' ',
              join(lacks, ", "));
}

Result<std::unique_ptr<Device>> open_platform(cl_platform_id platform) {
  const bool is_adopted = is_adopted_pocl(platform);
  if (is_adopted) HFB_CHECK(pocl_cache_folder());
  cl_device_id device = find_cpu(platform);
  if (!device) return fail(Errc::no_device, name_of(platform), " has no CPU device");
  HFB_CHECK(check_suits(platform, device));
  HFB_TRY(auto context, HFB_CL_CREATE(ContextHandle, clCreateContext, nullptr, 1U, &device, nullptr, nullptr));
  return std::make_unique<CpuDevice>(device, std::move(context), is_adopted);
}

Result<std::vector<cl_device_id>> devices_in(cl_context context) {
  std::vector<cl_device_id> devices(
      query<cl_uint>(api().clGetContextInfo, context, cl_context_info{CL_CONTEXT_NUM_DEVICES}));
  if (devices.empty()) return fail(Errc::invalid_handle, hex(context), " is not an OpenCL context");
  HFB_CHECK(
      HFB_CL(clGetContextInfo, context, CL_CONTEXT_DEVICES, std::span(devices).size_bytes(), devices.data(), nullptr));
  return devices;
}

Result<std::unique_ptr<Device>> open_first_usable_platform() {
  const Platforms platforms = start_platforms();
  std::vector<std::string> reasons;
  for (cl_platform_id platform : platforms.started) {
    auto device = open_platform(platform);
    if (device) return device;
    log(LogLevel::info, "an OpenCL driver is passed over: ", device.error().message);
    reasons.push_back(device.error().message);
  }
  reasons.insert(reasons.end(), platforms.left_out.begin(), platforms.left_out.end());
  if (reasons.empty()) reasons.emplace_back("no OpenCL driver is installed");
  return fail(Errc::no_device, join(reasons, "; "), "; conda-forge's PoCL 7.1 would do");
}

}  // namespace

Result<std::unique_ptr<Backend>> open_backend() {
  HFB_CHECK(load_api());
  // Drivers start on a large stack, unless only this thread can open their libraries.
  HFB_TRY(auto device,
          may_hold_loader_lock() ? open_first_usable_platform() : call_on_driver_thread(open_first_usable_platform));
  guard_exit_of_this_thread();
  return std::make_unique<CpuBackend>(std::move(device));
}

Result<std::unique_ptr<Backend>> open_backend_in(const NativeContext& given) {
  HFB_CHECK(load_api());
  if (given.devices.size() > 1) return fail(Errc::unsupported, "the opencl backend takes one device");
  auto* context = reinterpret_cast<cl_context>(given.context);
  auto* device = reinterpret_cast<cl_device_id>(given.devices.front());
  HFB_TRY(const std::vector<cl_device_id> members, devices_in(context));
  if (std::ranges::count(members, device) == 0) {
    return fail(Errc::invalid_device, "the device ", hex(device), " is not in the context ", hex(context));
  }
  if (!(device_value<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU)) {
    return fail(Errc::invalid_device, printable(device_text(device, CL_DEVICE_NAME)),
                " is not a CPU. HIP reaches an Intel GPU through level-zero.");
  }
  adopt_pocl();
  cl_platform_id platform = platform_of(device);
  const bool is_adopted = is_adopted_pocl(platform);
  if (is_adopted) HFB_CHECK(pocl_cache_folder());
  HFB_CHECK(check_suits(platform, device));
  HFB_CHECK(HFB_CL(clRetainContext, context));
  guard_exit_of_this_thread();
  return std::make_unique<CpuBackend>(std::make_unique<CpuDevice>(device, ContextHandle(context), is_adopted));
}

}  // namespace hfb::opencl
