// What the runtime would do with a fat binary on a device that need not be here.
#pragma once

#include "runtime/device/device.h"
#include "runtime/format/fat_binary.h"

namespace hfb {

inline constexpr unsigned kFirstCodeObjectWithGenerics = 6;

// A device of this machine, or one that is only named.
struct CheckTarget {
  std::string name;  // printable
  DeviceKind kind;
  DeviceTargets targets;
  Device* device = nullptr;  // its driver is asked about the images that only a driver can judge
};

CheckTarget check_target(Device& device);

// An AMD GPU has xnack off unless the target says otherwise, as drivers start. Whether sramecc is on depends on the
// card, so a target that leaves it out stands for both. The driver is taken to load code objects up to the given
// version, and generic ones if that version has them.
Result<CheckTarget> check_target(const TargetId& target, unsigned newest_code_object = kFirstCodeObjectWithGenerics);

// It borrows the images.
struct Forecast {
  const Image* chosen = nullptr;
  const Image* chosen_with_sramecc = nullptr;  // set if the destination stands for both states, and it differs
  bool is_damaged = false;                     // an image that would have suited is damaged
  std::string device;                          // the destination, or its state that has no code
  std::string verdicts;                        // as list_verdicts gives them
  std::string advice;                          // as advise gives it; empty if an image is chosen
};

// It reads the images that it would offer to the driver, and no others. Portable SPIR-V is parsed but not compiled.
// AMD's is compiled for a device of this machine, and a device that is only named is taken to have a comgr.
Forecast forecast(std::span<const Image> images, const CheckTarget& destination);

}  // namespace hfb
