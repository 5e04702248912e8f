#include "backends/hsa/backend.h"

#include "backends/hsa/device.h"
#include "backends/hsa/newer_rocr.h"
#include "runtime/base/os/exit_order.h"

namespace hfb::hsa {
namespace {

std::string_view describe_fault(std::uint32_t reasons) {
  if (reasons & HSA_AMD_MEMORY_FAULT_READ_ONLY) return "which is read-only";
  if (reasons & HSA_AMD_MEMORY_FAULT_NX) return "which is not executable";
  if (reasons & (HSA_AMD_MEMORY_FAULT_DRAMECC | HSA_AMD_MEMORY_FAULT_SRAMECC)) return "which has a memory error";
  return "which is not mapped for it (freed, out of bounds, or ordinary host memory)";
}

std::string describe_event(const hsa_amd_event_t& event, const HsaDevice* device) {
  const std::string subject = device ? concat("device ", device->ordinal()) : "a device";
  if (event.event_type != HSA_AMD_GPU_MEMORY_FAULT_EVENT) return subject + " hung, was reset or had a memory error";
  const hsa_amd_gpu_memory_fault_info_t& fault = event.memory_fault;
  // Faults are reported by the page, and such a GPU's kernels get a null hostcall buffer.
  const bool may_be_hostcall = fault.virtual_address == 0 && device && !device->info().has_host_atomics;
  return concat(subject, " touched address ", hex(fault.virtual_address), ", ", describe_fault(fault.fault_reason_mask),
                may_be_hostcall ? "\n  A kernel's printf, failed assert or malloc ends like this here: they need PCIe "
                                  "atomics, which this GPU's slot or virtual machine lacks."
                                : "");
}

// Holds one of ROCr's counted starts.
class HsaBackend final : public Backend {
 public:
  ~HsaBackend() override {
    devices_.clear();
    api().shut_down();
  }

  Status find_devices() {
    HFB_TRY(machine_.topology, discover_topology());
    const std::vector<Gpu>& gpus = machine_.topology.gpus;
    gaps_ = machine_.topology.gaps;
    if (gpus.empty() && !gaps_.empty()) return gaps_.front().reason;
    if (gpus.empty()) return fail(Errc::no_device, "ROCr finds no GPU that it supports");
    for (const Gpu& gpu : gpus) {
      auto device = std::make_unique<HsaDevice>(machine_, gpu, [this] { return watch_for_faults(); });
      machine_.devices.push_back(device.get());
      devices_.push_back(std::move(device));
    }
    return {};
  }

 private:
  // A handler cannot be removed, so only a backend that is really used, and so never destroyed, may add one.
  Status watch_for_faults() {
    const std::lock_guard lock(mutex_);
    if (!watching_) HFB_CHECK(check(api().amd_register_system_event_handler(on_event, this), "take a fault handler"));
    watching_ = true;
    return {};
  }

  // Unless a handler claims a fault, ROCr aborts the process. It reports only the first, and a later one would leave
  // its device waiting for ever, so every device is given up.
  static hsa_status_t on_event(const hsa_amd_event_t* event, void* data) {
    const int type = event->event_type;
    if (type > kMemoryErrorEvent) return HSA_STATUS_ERROR;
    const Machine& machine = static_cast<HsaBackend*>(data)->machine_;
    // Each kind of event starts with its agent.
    const Error error{Errc::device_fault, describe_event(*event, machine.device_of(event->memory_fault.agent))};
    for (HsaDevice* device : machine.devices) device->status().report(error);
    return HSA_STATUS_SUCCESS;
  }

  Machine machine_;
  std::mutex mutex_;
  bool watching_ = false;
};

}  // namespace

Result<std::unique_ptr<Backend>> open_backend() {
  HFB_CHECK(load_api());
  // From 6.3 on, ROCr's start-up lock and tables are statics that two threads may both construct. ROCr holds that lock
  // for as long, so this one makes no thread wait that would not have.
  static constinit std::mutex starting;
  const std::lock_guard lock(starting);
  if (const hsa_status_t status = api().init(); status != HSA_STATUS_SUCCESS) {
    return fail(Errc::no_device, "ROCr did not start (", status_name(status),
                "). It needs an AMD GPU, the amdgpu driver and access to /dev/kfd.");
  }
  auto backend = std::make_unique<HsaBackend>();
  HFB_CHECK(backend->find_devices());
  count_as_driver(reinterpret_cast<const void*>(api().init));
  return backend;
}

}  // namespace hfb::hsa
