// The words that tell a user why something will not run, and what to do about it.
#pragma once

#include "runtime/choice/choose.h"
#include "runtime/device/device.h"

namespace hfb {

// "device 0 (gfx906:sramecc-:xnack-)".
std::string describe(const Device& device);

// One line for each image, with its objection. Each line starts with a newline and an indent, as do those below.
std::string list_verdicts(std::span<const Verdict> verdicts);

// What to rebuild with. It names only what this device's driver could load.
std::string advise(std::span<const Verdict> verdicts, DeviceKind kind, const DeviceTargets& targets);

// For those who cannot rebuild: how to have the driver present an AMD GPU as one of `available`. It may be empty.
std::string advise_override(std::string_view processor, std::span<const std::string> available);

}  // namespace hfb
