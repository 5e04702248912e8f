// The images of a payload, as they are to be written out.
#pragma once

#include "runtime/store/fetch.h"
#include "tools/rewrite/payloads.h"
#include "tools/support/files.h"

namespace hfb::tool {

// It is quickest if the images of a bundle are read in their order.
class ImageReader {
 public:
  // A large image is inflated into a nameless file beside `neighbour`, and not into memory.
  ImageReader(bool strips_debug, Path neighbour) : strips_debug_(strips_debug), neighbour_(std::move(neighbour)) {}

  Result<ImageBytes> read(const Image& image);

 private:
  Result<ImageBytes> read_through_file(const Image& image) const;

  bool strips_debug_;
  Path neighbour_;
  ImageFetcher fetcher_;
};

// Whether they come from a compressed bundle or pack.
bool were_compressed(std::span<const Image> images);

// An ordinary bundle of the payload's images. Absent if the payload's own bytes are that already.
Result<std::optional<std::vector<std::byte>>> rebuild_bundle(const Payload& payload, ImageReader& reader,
                                                             bool compress);

}  // namespace hfb::tool
