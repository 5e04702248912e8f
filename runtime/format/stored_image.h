// One image in whatever form it is stored.
#pragma once

#include <functional>

#include "runtime/format/inflater.h"

namespace hfb {

// It borrows the bytes.
struct StoredImage {
  Bytes stored;  // the image, or the compressed data that holds it
  Compression compression = Compression::none;
  std::uint64_t offset = 0;  // within the inflated data
  std::uint64_t size = 0;

  // Gives the image to `take` in pieces, keeping none of it.
  Status stream(const std::function<Status(Bytes)>& take) const;
};

}  // namespace hfb
