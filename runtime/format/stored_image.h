// One image in whatever form it is stored.
#pragma once

#include <functional>

#include "runtime/format/codec/inflater.h"

namespace hfb {

// It borrows the bytes.
struct StoredImage {
  Bytes stored;  // the image, or the compressed data that holds it
  Compression compression = Compression::none;
  std::uint64_t offset = 0;  // within the inflated data
  std::uint64_t size = 0;
  Seal seal{offset + size};

  // Gives the image to `take` in pieces, keeping none of it. Damage may show only after the last piece, so none may be
  // used unless it succeeds.
  using Take = std::function<Status(Bytes)>;
  Status stream(const Take& take) const;

  // The same with no check, from an inflater of `stored` that has come as far as `position`.
  Status stream_from(Inflater& inflater, std::uint64_t position, const Take& take) const;
};

}  // namespace hfb
