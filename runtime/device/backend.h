// A driver and its devices, and the list of the drivers that this build knows.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/device/device.h"

namespace hfb {

// The backend that the process settles on is never destroyed. Threads that race to be first may each open one, and
// the losers destroy theirs unused.
class Backend {
 public:
  virtual ~Backend() = default;

  // Never empty.
  virtual std::vector<Device*> devices() = 0;
};

struct BackendEntry {
  std::string_view name;  // as HIP_FATBIN_BACKEND spells it

  // Fails, saying why, if the driver is absent or has no usable device. It is called with no lock held.
  Result<std::unique_ptr<Backend>> (*open)();
};

// In order of preference. Defined in backends/backend_list.cpp.
std::span<const BackendEntry> backend_list();

}  // namespace hfb
