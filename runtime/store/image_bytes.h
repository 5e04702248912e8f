// Gets the bytes of a chosen image, copying them only where it must.
#pragma once

#include <memory>
#include <optional>

#include "runtime/format/codec/content_hash.h"
#include "runtime/format/stored_image.h"

namespace hfb {

struct ImageBytes {
  Bytes bytes;
  std::shared_ptr<const void> owner;  // of a copy or a mapping; null if `bytes` lie in the container
  std::optional<ContentHash> hash;    // if it came at no cost
  bool is_file_mapping = false;       // `owner` maps them from a pack or the cache, shared and page-aligned
};

// How long a container's own bytes stay valid.
enum class Lifetime {
  lasting,    // for as long as anything loaded from them: embedded in a program or library
  file,       // as long, but in a mapped file that can be rewritten meanwhile
  transient,  // for this call only: the caller's buffer
};

// It counts the image's bytes as mapped or as copied. A compressed image is inflated into the user's cache, where
// every process maps the same pages, or into private memory if it is transient or there is no cache to be had.
Result<ImageBytes> fetch_image(const StoredImage& image, Lifetime lifetime);

}  // namespace hfb
