// The images of one fat binary, wherever they live: in the container itself, in packs, or in kpack archives.
#pragma once

#include <functional>
#include <span>

#include "hip_fatbin.h"
#include "runtime/store/packs.h"

namespace hfb {

struct ImageSet {
  std::vector<Image> images;

  // By index in `images`. It fails with Errc::file if the image is in a file that is not there.
  std::function<Result<ImageBytes>(std::size_t)> fetch;

  Lifetime lifetime = Lifetime::lasting;  // of the images once they are fetched
  bool is_embedded = true;                // if not, files that come and go decide what can be fetched
};

// `container` may go on past its end. `file` names it if it is a whole mapped file.
Result<ImageSet> open_images(Bytes container, Lifetime lifetime, const std::filesystem::path& file = {});

// What a wrapper of AMD's kpack tools leads to, for a device that accepts `targets`.
Result<ImageSet> open_kpack_images(const hfb_wrapper& wrapper, std::span<const TargetId> targets);

}  // namespace hfb
