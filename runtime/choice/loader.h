// Puts the best image of a fat binary on a device.
#pragma once

#include "runtime/device/device.h"
#include "runtime/format/fat_binary.h"
#include "runtime/store/fetch.h"

namespace hfb {

struct LoadedImage {
  std::string target;
  Bytes code;
  std::unique_ptr<Module> module;  // its constructors have not run yet
};

// Offers the driver this image and no other. `siblings` are all the images of its fat binary.
Result<LoadedImage> load_image(const Image& image, std::span<const Image> siblings, Purpose purpose, Device& device);

// Why a fat binary did not load. One failure can be told many times, each time for another kernel.
struct LoadFailure {
  Errc code;
  std::string headline;  // continues the name of the owner: "has no code for device 0 (gfx906)"
  std::string detail;
  bool is_lasting = false;  // trying again would give the same answer

  // `needed_by` is a mangled name, or empty.
  Error explain(std::string_view owner, std::string_view needed_by) const;
};

using LoadOutcome = std::variant<LoadedImage, LoadFailure>;

// Offers the driver each suitable image in turn, until it takes one. `owner` names the images in the log.
LoadOutcome load_best_image(const FatBinary& binary, Purpose purpose, Device& device, std::string_view owner);

// Points a module's __managed__ variable at its storage.
Status bind_managed_variable(Module& module, Device& device, const std::string& name, MutableBytes storage);

}  // namespace hfb
