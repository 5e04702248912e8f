// The one backend that this process uses, and the devices that the program sees.
#pragma once

#include "runtime/device/backend.h"

namespace hfb {

struct Platform {
  std::string backend_name;
  std::unique_ptr<Backend> backend;
  std::vector<Device*> devices;    // never empty; in the order that the setting gives
  std::string visibility_setting;  // the variable that chose them, if one did
};

// Opens the first backend that has a device. The outcome, good or bad, holds for the life of the process.
// It fails in a forked child, and once the driver may have shut down.
Result<const Platform*> platform();

// Settles the platform on the program's context, with its devices in their order, whatever the settings say. Returns
// false if it had been settled, on that context and one of those devices at least; on any other it fails.
Result<bool> start_platform_in(std::string_view backend, const NativeContext& context);

// Tries only this backend, unless HIP_FATBIN_BACKEND says otherwise. `name` must stay valid.
void set_default_backend(const char* name);

}  // namespace hfb
