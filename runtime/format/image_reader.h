// The bytes of images that were found in a file.
#pragma once

#include <memory>
#include <vector>

#include "runtime/format/fat_binary.h"

namespace hfb {

// Reading the images of a compressed bundle in order inflates it once. Not safe for use by two threads at once.
class ImageReader {
 public:
  // A plain image is given where it lies. An inflated one is valid until the next call. One from a pack is
  // checked against its hash.
  Result<Bytes> read(const DeviceImage& image);

 private:
  Result<Bytes> read_unchecked(const DeviceImage& image);
  Status inflate(const DeviceImage& image);

  std::unique_ptr<Inflater> stream_;
  const std::byte* source_ = nullptr;  // of stream_
  std::uint64_t position_ = 0;         // in stream_
  std::vector<std::byte> buffer_;
};

}  // namespace hfb
