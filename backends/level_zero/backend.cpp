#include "backends/level_zero/backend.h"

#include "backends/level_zero/build.h"
#include "backends/level_zero/device.h"
#include "backends/spirv/rewrite.h"
#include "runtime/base/counters.h"

namespace hfb::level_zero {
namespace {

class GpuBackend final : public Backend {
 public:
  GpuBackend(std::unique_ptr<Context> context, std::vector<std::unique_ptr<Device>> devices)
      : context_(std::move(context)) {
    devices_ = std::move(devices);
  }

  // Released modules refer to their devices, so they go first.
  ~GpuBackend() override {
    context_->deferred.collect();
    devices_.clear();
  }

 private:
  std::unique_ptr<Context> context_;
};

Result<std::unique_ptr<Backend>> open_driver(ze_driver_handle_t driver) {
  ze_api_version_t version = ZE_API_VERSION_1_0;
  HFB_CHECK(HFB_ZE(zeDriverGetApiVersion, driver, &version));
  if (version < ZE_API_VERSION_1_2) return fail(Errc::no_device, "the driver is older than Level Zero 1.2");
  ze_driver_properties_t properties{ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
  HFB_CHECK(HFB_ZE(zeDriverGetProperties, driver, &properties));
  HFB_TRY(const auto handles, HFB_ZE_LIST(ze_device_handle_t{}, zeDeviceGet, driver));

  const ze_context_desc_t description{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  HFB_TRY(auto handle, HFB_ZE_CREATE(ContextHandle, zeContextCreate, driver, &description));
  auto context = std::make_unique<Context>(std::move(handle), properties);
  std::vector<std::unique_ptr<Device>> devices;
  Error reason = fail(Errc::no_device, "the driver has no device");
  for (ze_device_handle_t candidate : handles) {
    if (auto device = open_device(*context, candidate)) {
      devices.push_back(*std::move(device));
    } else if (device.error().code == Errc::no_device) {
      reason = device.error();
    } else {
      return device.error();  // leaving it out would give its number to the next one
    }
  }
  if (devices.empty()) return reason;
  return std::make_unique<GpuBackend>(std::move(context), std::move(devices));
}

}  // namespace

Result<std::unique_ptr<Backend>> open_backend() {
  HFB_CHECK(load_api());
  HFB_CHECK(HFB_ZE(zeInit, ZE_INIT_FLAG_GPU_ONLY));
  HFB_TRY(const auto drivers, HFB_ZE_LIST(ze_driver_handle_t{}, zeDriverGet));
  std::vector<std::string> reasons;
  for (ze_driver_handle_t driver : drivers) {
    auto backend = open_driver(driver);
    if (backend) return backend;
    reasons.push_back(backend.error().message);
  }
  return fail(Errc::no_device, reasons.empty() ? "no Level Zero driver is installed" : join(reasons, "; "));
}

Result<ForeignModule> load_foreign(const ForeignLoad& request) {
  const bool is_spirv = request.architecture == Architecture::spirv;
  if (!is_spirv && request.architecture != Architecture::intel_gpu) {
    return fail(Errc::image_rejected, "neither SPIR-V nor code for an Intel GPU");
  }
  HFB_CHECK(load_api());
  std::optional<spirv::Rewritten> rewritten;
  if (is_spirv && request.is_hip) {
    HFB_TRY(rewritten, spirv::rewrite(request.code));
  }
  if (is_spirv) ++counters().modules_built;
  NativeHandles handles = request.place;
  HFB_TRY(ModuleHandle module, create_module(reinterpret_cast<ze_context_handle_t>(handles.context),
                                             reinterpret_cast<ze_device_handle_t>(handles.device),
                                             is_spirv ? ZE_MODULE_FORMAT_IL_SPIRV : ZE_MODULE_FORMAT_NATIVE,
                                             rewritten ? rewritten->bytes() : request.code));
  handles.module = address_of(module.get());
  return ForeignModule{handles, std::move(module)};
}

}  // namespace hfb::level_zero
