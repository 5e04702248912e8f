// The one backend that this process uses, and the devices that the program sees.
#pragma once

#include "runtime/device/backend.h"

namespace hfb {

struct Platform {
  std::string backend_name;
  std::unique_ptr<Backend> backend;
  std::vector<Device*> devices;  // never empty; in the order of HIP_VISIBLE_DEVICES
};

// Opens the first backend that has a device. The outcome, good or bad, holds for the life of the process.
// It fails in a forked child, and once the driver may have shut down.
Result<const Platform*> platform();

// Tries only this backend, unless HIP_FATBIN_BACKEND says otherwise. `name` must stay valid.
void set_default_backend(const char* name);

// Applies a HIP_VISIBLE_DEVICES list: numbers or GPU-<uuid>, up to the first entry that names no device.
std::vector<Device*> visible_devices(const std::vector<Device*>& all, std::string_view list);

}  // namespace hfb
