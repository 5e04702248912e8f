// Writes the format that pack.h describes, front to back. The same images in the same order give the same bytes.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "runtime/format/pack/pack.h"

namespace hfb {

// It holds no image in memory. After a failure it must not be used again.
class PackWriter {
 public:
  using Sink = std::function<Status(Bytes)>;

  explicit PackWriter(Sink sink, PackVersion version = PackVersion::of_images)
      : sink_(std::move(sink)), version_(version) {}

  // Returns the hash by which a reference names the image, which must not be empty. An image that the pack already
  // holds is not stored again.
  Result<ContentHash> add(std::string_view id, Bytes image, bool compress);

  // Only for PackVersion::with_bundles. Stores a compressed bundle as it is, for those of its images that are given.
  // They have their hashes.
  Status add_bundle(Bytes bundle, std::span<const Image> images);

  // What add() would make of an image when it compresses it.
  static Result<std::uint64_t> compressed_size(Bytes image);

  // Writes the index, without which the pack is refused.
  Status finish();

 private:
  Status write(Bytes bytes);
  Status start_at_multiple_of(std::uint64_t alignment);
  Status write_compressed(Bytes image);
  void add_row(std::string_view id, PackRow row);

  Sink sink_;
  PackVersion version_;
  std::uint64_t size_ = 0;
  std::map<ContentHash, PackRow> rows_;  // their IDs' offsets count from the start of ids_
  std::string ids_;
};

}  // namespace hfb
