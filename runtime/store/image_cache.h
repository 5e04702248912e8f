// Compressed images, inflated into the user's cache.
#pragma once

#include "runtime/format/image.h"
#include "runtime/store/disk_cache.h"

namespace hfb {

std::optional<DiskCache> open_image_cache();

// Absent if the cache cannot take it. It counts the bytes as copied if they had to be inflated.
Result<std::optional<DiskCache::Entry>> find_or_inflate(const DiskCache& cache, const Image& image);

}  // namespace hfb
