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

  // Where one that cannot be used stands among the rest, so that settings still name the others by their numbers.
  struct Gap {
    std::size_t number;
    Error reason;
  };

  // For one that the settings hide, and that may be another job's. Called before any device is used.
  virtual void leave_alone(const Device& /*device*/) {}

  // In order.
  const std::vector<Gap>& gaps() const { return gaps_; }

  // Never empty.
  std::vector<Device*> devices() const {
    std::vector<Device*> all;
    all.reserve(devices_.size());
    for (const auto& device : devices_) all.push_back(device.get());
    return all;
  }

 protected:
  // A backend whose devices refer to its own members clears this in its destructor.
  std::vector<std::unique_ptr<Device>> devices_;
  std::vector<Gap> gaps_;
};

// A module in a context that the program made for itself. It goes with the last copy of `owner`.
struct ForeignModule {
  NativeHandles handles;
  std::shared_ptr<const void> owner;
};

struct ForeignLoad {
  NativeHandles place;  // the device and the context
  Architecture architecture;
  Bytes code;
  bool is_hip;  // SPIR-V of other models goes to the driver unchanged
};

struct BackendEntry {
  std::string_view name;  // as HIP_FATBIN_BACKEND spells it

  // Fails, saying why, if the driver is absent or has no usable device. It is called with no lock held.
  Result<std::unique_ptr<Backend>> (*open)();

  // The same in the program's context, or null if `open` will do. There may be more devices than it names.
  Result<std::unique_ptr<Backend>> (*open_in)(const NativeContext& context) = nullptr;

  // Null if the driver has no contexts. It works whichever backend the process uses, and opens none.
  Result<ForeignModule> (*load_foreign)(const ForeignLoad& request) = nullptr;

  // A guess at its devices' targets that is quick, since it does not start the driver. Null if there is none.
  std::vector<TargetId> (*expected_targets)() = nullptr;
};

// In order of preference. Defined in backends/backend_list_*.cpp.
std::span<const BackendEntry> backend_list();

}  // namespace hfb
