#include "backends/opencl/backend.h"

#include <charconv>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>

#include "backends/opencl/device.h"
#include "runtime/base/log.h"
#include "runtime/base/settings.h"

namespace hfb::opencl {
namespace {

// Release 3.1 gives wrong answers without an error, and 7 is the first that is known to give right ones.
constexpr unsigned kOldestTrustedPocl = 7;

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(std::unique_ptr<Device> device) { devices_.push_back(std::move(device)); }
};

std::string platform_text(cl_platform_id platform, cl_platform_info name) {
  return query_text(api().clGetPlatformInfo, platform, name);
}

// The platform's version reads "OpenCL 3.0 PoCL 3.1+debian  Linux, ...".
Status check_not_old_pocl(cl_platform_id platform) {
  const std::string version = platform_text(platform, CL_PLATFORM_VERSION);
  const std::vector<std::string_view> words = split(version, ' ');
  if (words.size() < 4 || (words[2] != "PoCL" && words[2] != "pocl")) return {};
  unsigned major = 0;
  std::from_chars(words[3].data(), words[3].data() + words[3].size(), major);
  if (major >= kOldestTrustedPocl) return {};
  return fail(Errc::no_device, "PoCL ", printable(words[3]), " is too old: releases before ", kOldestTrustedPocl,
              " can give wrong answers for device variables and shared memory");
}

// Releases of PoCL share their libraries' names, so one starts the other's plug-ins and corrupts the heap. That happens
// inside the loader's first call, so its list of engines is read before it.
Status check_one_pocl() {
  namespace fs = std::filesystem;
  const fs::path vendors =
      setting("OCL_ICD_VENDORS").value_or(setting("OPENCL_VENDOR_PATH").value_or("/etc/OpenCL/vendors"));
  std::map<std::string, fs::path> releases;
  std::error_code error;
  for (fs::directory_iterator entry(vendors, error), end; !error && entry != end; entry.increment(error)) {
    if (entry->path().extension() != ".icd") continue;
    std::string library;
    std::getline(std::ifstream(entry->path()), library);
    const std::string name = fs::path(library).filename();
    if (name.starts_with("libpocl.so")) releases.emplace(name, entry->path());
  }
  if (releases.size() < 2) return {};
  std::vector<std::string> found;
  found.reserve(releases.size());
  for (const auto& [name, file] : releases) found.push_back(printable(concat(file.string(), " (", name, ')')));
  return fail(Errc::no_device, "two releases of PoCL cannot load in one process: ", join(found, ", "),
              ". Set OCL_ICD_VENDORS to the file of the newest.");
}

// While one thread's first query starts PoCL, it tells every other thread that it has no device. The wait has a limit,
// because starting needs the dynamic loader's lock, which the thread that waits may be holding.
cl_device_id find_cpu(cl_platform_id platform) {
  static std::timed_mutex starting;
  const std::unique_lock turn(starting, std::chrono::seconds(10));
  cl_device_id device = nullptr;
  return api().clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr) == CL_SUCCESS ? device : nullptr;
}

Result<std::unique_ptr<Device>> open_engine(cl_platform_id platform) {
  HFB_CHECK(check_not_old_pocl(platform));
  const std::string name = printable(platform_text(platform, CL_PLATFORM_NAME));
  cl_device_id device = find_cpu(platform);
  if (!device) return fail(Errc::no_device, name, " has no CPU device");
  if (device_text(device, CL_DEVICE_IL_VERSION).find("SPIR-V") == std::string::npos) {
    return fail(Errc::no_device, name, " does not take SPIR-V");
  }
  // Kernels are given heap memory, which takes more than sharing the engine's own buffers.
  if (!(device_value<cl_bitfield>(device, CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM)) {
    return fail(Errc::no_device, name, " does not share memory with the host");
  }
  if (!(device_value<cl_bitfield>(device, CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL)) {
    return fail(Errc::no_device, name, " cannot queue host functions");
  }
  return open_device(device);
}

}  // namespace

Result<std::unique_ptr<Backend>> open_backend() {
  HFB_CHECK(load_api());
  HFB_CHECK(check_one_pocl());
  cl_uint count = 0;
  if (api().clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) {
    return fail(Errc::no_device, "no OpenCL engine is installed; PoCL ", kOldestTrustedPocl, " or later would do");
  }
  std::vector<cl_platform_id> platforms(count);
  HFB_CHECK(HFB_CL(clGetPlatformIDs, count, platforms.data(), nullptr));

  std::vector<std::string> reasons;
  for (cl_platform_id platform : platforms) {
    auto device = open_engine(platform);
    if (device) return std::make_unique<CpuBackend>(*std::move(device));
    log(LogLevel::info, "an OpenCL engine is passed over: ", device.error().message);
    reasons.push_back(device.error().message);
  }
  return fail(Errc::no_device, join(reasons, "; "));
}

}  // namespace hfb::opencl
