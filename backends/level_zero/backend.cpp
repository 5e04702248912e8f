#include "backends/level_zero/backend.h"

#include "backends/level_zero/device.h"
#include "backends/level_zero/newer_api.h"
#include "runtime/base/log.h"

namespace hfb::level_zero {
namespace {

Result<DriverFeatures> ask_features(ze_driver_handle_t driver) {
  ze_api_version_t version = ZE_API_VERSION_1_0;
  HFB_CHECK(HFB_ZE(zeDriverGetApiVersion, driver, &version));
  const auto release = std::bit_cast<std::uint32_t>(version);
  if (release < ZE_API_VERSION_1_2) return fail(Errc::no_device, "the driver is older than Level Zero 1.2");
  HFB_TRY(const auto extensions,
          HFB_ZE_LIST(ze_driver_extension_properties_t{}, zeDriverGetExtensionProperties, driver));
  const auto has = [&](std::string_view name) {
    return std::ranges::any_of(extensions, [&](const auto& extension) { return extension.name == name; });
  };
  return DriverFeatures{release >= kInOrderRelease || has(kCounterEventsExtension), has(kSystemMemoryExtension)};
}

class GpuBackend final : public Backend {
 public:
  // Released modules refer to their devices, so they go first.
  ~GpuBackend() override {
    for (const auto& context : contexts_) context->deferred.collect();
    devices_.clear();
  }

  void leave_alone(const Device& device) override { std::erase(machine_.gpus, &device); }

  bool is_empty() const { return devices_.empty(); }

  // Fails if it has no GPU that can be used. Those that it has keep their numbers all the same.
  Status add_driver(ze_driver_handle_t driver, const std::vector<ze_device_handle_t>& handles) {
    Status added = add_gpus(driver, handles);
    if (added || added.error().code == Errc::no_device) return added;
    for (std::size_t left = handles.size(); left > 0; --left)
      gaps_.push_back({devices_.size() + gaps_.size(), added.error()});
    return added;
  }

  // With no `handle`, it makes a context.
  Status add_gpus(ze_driver_handle_t driver, const std::vector<ze_device_handle_t>& handles,
                  MaybeOwned<ContextHandle> handle = nullptr) {
    HFB_TRY(const DriverFeatures features, ask_features(driver));
    ze_driver_properties_t properties{ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
    HFB_CHECK(HFB_ZE(zeDriverGetProperties, driver, &properties));

    const ze_context_desc_t description{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    if (!handle) {
      HFB_TRY(handle, HFB_ZE_CREATE(ContextHandle, zeContextCreate, driver, &description));
    }
    auto context = std::make_unique<Context>(std::move(handle), properties, features);
    std::vector<std::unique_ptr<Gpu>> opened;
    Error reason = fail(Errc::no_device, "the driver has no device");
    for (ze_device_handle_t candidate : handles) {
      if (auto device = Gpu::open(machine_, *context, candidate)) {
        opened.push_back(*std::move(device));
      } else {
        if (device.error().code != Errc::no_device)
          gaps_.push_back({devices_.size() + opened.size() + gaps_.size(), device.error()});
        reason = fail(Errc::no_device, device.error().message);
      }
    }
    if (opened.empty()) return reason;
    contexts_.push_back(std::move(context));
    for (std::unique_ptr<Gpu>& gpu : opened) {
      machine_.gpus.push_back(gpu.get());
      devices_.push_back(std::move(gpu));
    }
    return {};
  }

 private:
  Machine machine_;
  std::vector<std::unique_ptr<Context>> contexts_;
};

Result<std::vector<ze_driver_handle_t>> start_drivers() {
  HFB_CHECK(load_api());
  HFB_CHECK(HFB_ZE(zeInit, ZE_INIT_FLAG_GPU_ONLY));
  return HFB_ZE_LIST(ze_driver_handle_t{}, zeDriverGet);
}

// With their parts, and the parts of those.
Result<std::vector<ze_device_handle_t>> all_devices_of(ze_driver_handle_t driver) {
  HFB_TRY(auto devices, HFB_ZE_LIST(ze_device_handle_t{}, zeDeviceGet, driver));
  for (std::size_t index = 0; index < devices.size(); ++index) {
    HFB_TRY(const auto parts, HFB_ZE_LIST(ze_device_handle_t{}, zeDeviceGetSubDevices, devices[index]));
    devices.insert(devices.end(), parts.begin(), parts.end());
  }
  return devices;
}

}  // namespace

// A context cannot be asked for its driver, so the devices tell. Looking them up also keeps a handle of another API
// from reaching the driver.
Result<std::unique_ptr<Backend>> open_backend_in(const NativeContext& given) {
  if (given.context == 0) return fail(Errc::invalid_handle, "the context is null");
  std::vector<ze_device_handle_t> wanted;
  for (const std::uint64_t device : given.devices) wanted.push_back(reinterpret_cast<ze_device_handle_t>(device));
  HFB_TRY(const auto drivers, start_drivers());
  for (ze_driver_handle_t driver : drivers) {
    HFB_TRY(const auto devices, all_devices_of(driver));
    if (!std::ranges::all_of(wanted, [&](auto* device) { return std::ranges::count(devices, device) > 0; })) continue;
    auto backend = std::make_unique<GpuBackend>();
    auto* context = reinterpret_cast<ze_context_handle_t>(given.context);
    HFB_CHECK(backend->add_gpus(driver, wanted, adopt<ContextHandle>(context, Ownership::borrowed)));
    if (!backend->gaps().empty()) return backend->gaps().front().reason;
    return backend;
  }
  return fail(Errc::invalid_device, "the devices are not those of one Level Zero driver");
}

Result<std::unique_ptr<Backend>> open_backend() {
  HFB_TRY(const auto drivers, start_drivers());
  std::vector<std::string> reasons;
  auto backend = std::make_unique<GpuBackend>();
  for (ze_driver_handle_t driver : drivers) {
    const auto handles = HFB_ZE_LIST(ze_device_handle_t{}, zeDeviceGet, driver);
    if (!handles) {
      reasons.push_back(handles.error().message);
      if (!backend->is_empty()) log(LogLevel::error, "warning: some GPUs are left out: ", reasons.back());
      break;  // going on would give the numbers of its GPUs to others
    }
    if (const Status added = backend->add_driver(driver, *handles); !added) reasons.push_back(added.error().message);
  }
  if (!backend->is_empty()) {
    for (const std::string& reason : reasons) log(LogLevel::info, "a Level Zero driver is left out: ", reason);
    return backend;
  }
  return fail(Errc::no_device, reasons.empty() ? "no Level Zero driver is installed" : join(reasons, "; "));
}

}  // namespace hfb::level_zero
