// The bytes of images that were found in a file.
#pragma once

#include <memory>
#include <vector>

#include "runtime/format/fat_binary.h"

namespace hfb {

// The first image that is read from a compressed bundle inflates all of it, to check it. Reading the others in order
// inflates it once more. Not safe for use by two threads at once.
class ImageReader {
 public:
  // A plain image is given where it lies. An inflated one is valid until the next call. One from a pack is
  // checked against its hash.
  Result<Bytes> read(const DeviceImage& image);

 private:
  Result<Bytes> read_unchecked(const DeviceImage& image);
  Status inflate(const StoredImage& image);

  const std::byte* source_ = nullptr;  // the compressed data that was read last
  Seal seal_;
  Status verdict_;  // on all of that data
  std::unique_ptr<Inflater> stream_;
  std::uint64_t position_ = 0;  // in stream_
  std::vector<std::byte> buffer_;
};

}  // namespace hfb
