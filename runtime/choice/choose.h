// Which image a device gets, and why not the others. A launch and `check` both ask here, so they cannot disagree.
#pragma once

#include <span>
#include <vector>

#include "runtime/device/device_info.h"
#include "runtime/format/image.h"

namespace hfb {

struct Verdict {
  const Image* image;
  std::string objection;        // empty if the image may be offered to the driver
  bool is_for_sibling = false;  // for another processor with the same instruction set

  bool suits() const { return objection.empty(); }
};

// One verdict for each image, borrowing it. Those that suit come first and best first: by the device's own order of
// targets (native, generic, SPIR-V), with a sibling's before AMD's SPIR-V, then by how many features they state. The
// order of `images` makes no difference.
std::vector<Verdict> rank_images(std::span<const Image> images, const DeviceTargets& device);

// It borrows the images.
struct Choice {
  const Image* chosen = nullptr;
  std::vector<Verdict> verdicts;  // only the chosen one has no objection
  bool is_damaged = false;        // an image that would have suited is damaged
  bool lacks_file = false;        // the right image exists and only its file is amiss, so rebuilding is not the cure
  std::optional<Error> obstacle;  // a failure that was not the image's fault, which ended the search
};

// Gives `offer` each suitable image in turn, until it takes one.
Choice choose_image(std::span<const Image> images, const DeviceTargets& device,
                    const std::function<Status(const Image&)>& offer);

}  // namespace hfb
