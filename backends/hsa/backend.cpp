#include "backends/hsa/backend.h"

#include "backends/hsa/device.h"
#include "runtime/base/log.h"

namespace hfb::hsa {
namespace {

// After the memory fault, later ROCr adds a hardware exception and a memory error.
constexpr int kLastFaultEvent = 2;

std::string_view describe_fault(std::uint32_t reasons) {
  if (reasons & HSA_AMD_MEMORY_FAULT_READ_ONLY) return "which is read-only";
  if (reasons & HSA_AMD_MEMORY_FAULT_NX) return "which is not executable";
  if (reasons & (HSA_AMD_MEMORY_FAULT_DRAMECC | HSA_AMD_MEMORY_FAULT_SRAMECC)) return "which has a memory error";
  return "which is not mapped for it (freed, out of bounds, or ordinary host memory)";
}

// Holds one of ROCr's counted starts.
class HsaBackend final : public Backend {
 public:
  ~HsaBackend() override {
    devices_.clear();
    api().shut_down();
  }

  Status find_devices() {
    HFB_TRY(topology_, discover_topology());
    if (topology_.gpus.empty()) return fail(Errc::no_device, "ROCr finds no GPU that it supports");
    for (const Gpu& gpu : topology_.gpus) {
      devices_.push_back(std::make_unique<HsaDevice>(topology_, gpu, [this] { watch_for_faults(); }));
    }
    return {};
  }

  std::vector<Device*> devices() override {
    std::vector<Device*> all;
    all.reserve(devices_.size());
    for (const auto& device : devices_) all.push_back(device.get());
    return all;
  }

 private:
  // A handler cannot be removed, so only a backend that is really used, and so never destroyed, may add one.
  void watch_for_faults() {
    std::call_once(watching_, [this] {
      const Status added = check(api().amd_register_system_event_handler(on_event, this), "take a fault handler");
      if (!added) log(LogLevel::info, added.error().message);
    });
  }

  // Unless a handler claims a fault, ROCr aborts the process. It reports only the first, and a later one would leave
  // its device waiting for ever, so every device is given up.
  static hsa_status_t on_event(const hsa_amd_event_t* event, void* data) {
    const int type = event->event_type;
    if (type > kLastFaultEvent) return HSA_STATUS_ERROR;
    const auto& devices = static_cast<HsaBackend*>(data)->devices_;
    // Each kind starts with its agent.
    const hsa_amd_gpu_memory_fault_info_t& fault = event->memory_fault;
    std::string message = "a device";
    for (const auto& device : devices) {
      if (device->gpu().agent.handle == fault.agent.handle) message = concat("device ", device->ordinal());
    }
    message += type == HSA_AMD_GPU_MEMORY_FAULT_EVENT ? concat(" touched address ", hex(fault.virtual_address), ", ",
                                                               describe_fault(fault.fault_reason_mask))
                                                      : " hung, was reset or had a memory error";
    for (const auto& device : devices) device->health().report({Errc::device_fault, message});
    return HSA_STATUS_SUCCESS;
  }

  Topology topology_{};
  std::vector<std::unique_ptr<HsaDevice>> devices_;
  std::once_flag watching_;
};

}  // namespace

Result<std::unique_ptr<Backend>> open_backend() {
  HFB_CHECK(load_api());
  if (const hsa_status_t status = api().init(); status != HSA_STATUS_SUCCESS) {
    return fail(Errc::no_device, "ROCr did not start (", status_name(status),
                "). It needs an AMD GPU, the amdgpu driver and access to /dev/kfd.");
  }
  auto backend = std::make_unique<HsaBackend>();
  HFB_CHECK(backend->find_devices());
  return backend;
}

}  // namespace hfb::hsa
