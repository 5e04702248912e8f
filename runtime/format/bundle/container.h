// Whatever a wrapper or a module call points at: a bundle, a compressed bundle, or one bare image.
#pragma once

#include <optional>
#include <vector>

#include "runtime/format/bundle/bundle.h"
#include "runtime/format/bundle/compressed_bundle.h"
#include "runtime/format/stored_image.h"

namespace hfb {

// It borrows the bytes. Const methods are safe from any thread.
class Container {
 public:
  // `bytes` starts at the container and may go on past it. A compressed bundle is inflated only as far as its table.
  static Result<Container> open(Bytes bytes);

  // The device images. Empty entries, such as the host's, are left out.
  const std::vector<Image>& images() const { return images_; }

  Compression compression() const { return compressed_ ? compressed_->method : Compression::none; }

  // The image where it lies. Only without compression.
  Bytes in_place(const Image& image) const { return bytes_.subspan(image.offset, image.size); }

  StoredImage stored(const Image& image) const;

 private:
  Container(Bytes bytes, std::optional<CompressedBundle> compressed, std::vector<Image> images);

  Bytes bytes_;
  std::optional<CompressedBundle> compressed_;
  std::vector<Image> images_;
};

}  // namespace hfb
