#include "runtime/store/image_cache.h"

#include "runtime/base/counters.h"

namespace hfb {

std::optional<DiskCache> open_image_cache() { return DiskCache::open("images"); }

// The key covers the compressed data itself and not only the hash that it claims, so a damaged source never meets a
// sound one's entry. An entry is made only of data that matched its seal, which therefore needs no second check.
Result<std::optional<DiskCache::Entry>> find_or_inflate(const DiskCache& cache, const Image& image) {
  const Seal seal = image.seal.value_or(Seal{image.size});
  const DiskCache::Key key =
      DiskCache::key_of({image.stored, bytes_of(seal), bytes_of(image.offset), bytes_of(image.size)});
  Status inflated;
  auto entry =
      cache.find_or_store(key, image.size, [&](const auto& append) { return inflated = image.stream(append); });
  if (!inflated && inflated.error().code == Errc::damaged) return inflated.error();
  if (entry && entry->is_new) counters().bytes_copied += image.size;
  return entry;
}

}  // namespace hfb
