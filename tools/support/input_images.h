// The images that `bundle` and `wrap` are given.
#pragma once

#include "runtime/base/os/mapped_file.h"
#include "runtime/format/target_id.h"
#include "tools/support/files.h"

namespace hfb::tool {

struct InputImage {
  TargetId target;
  Bytes code;
  Path origin;
};

// It owns the bytes of its images.
class InputImages {
 public:
  // Each argument is TARGET=FILE for one image, or FILE for the images of any file that holds one fat binary. No two
  // images may be for the same target.
  static Result<InputImages> read(const std::vector<std::string>& arguments);

  InputImages(InputImages&&) = default;

  const std::vector<InputImage>& images() const { return images_; }

  // Fails if the path leads to one of the files that were given.
  Status check_spared_by(const Path& output) const;

  Result<std::vector<std::byte>> to_bundle(std::uint64_t alignment, bool compress) const;

 private:
  InputImages() = default;
  Status add_named(std::string_view target, const Path& path);
  Status add_file(const Path& path);
  Status add(InputImage image);

  std::vector<InputImage> images_;
  std::vector<std::shared_ptr<const void>> owners_;  // the files, the packs that they refer to, and inflated images
};

}  // namespace hfb::tool
