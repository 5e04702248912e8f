// Which images suit a device, in what order, and why the others do not.
#pragma once

#include <span>
#include <vector>

#include "runtime/device/device_info.h"
#include "runtime/format/bundle/bundle.h"

namespace hfb {

struct Verdict {
  const Image* image;
  std::string objection;  // empty if the image may be offered to the driver

  bool suits() const { return objection.empty(); }
};

// One verdict for each image, borrowing it. Those that suit come first and best first: by the device's own order of
// targets (native, generic, SPIR-V), then by how many features they state. The order of `images` makes no difference.
std::vector<Verdict> rank_images(std::span<const Image> images, const DeviceTargets& device);

}  // namespace hfb
