#include "runtime/store/image_bytes.h"

#include <new>

#include "runtime/base/counters.h"
#include "runtime/store/disk_cache.h"

namespace hfb {
namespace {

// Drivers read an image's headers as structs, whose widest field has 8 bytes. None of them needs a whole page.
constexpr std::size_t kReaderAlignment = 8;

Result<ImageBytes> copy_out(const StoredImage& image) {
  static constexpr std::align_val_t kAlignment{kImageAlignment};
  std::byte* buffer = nullptr;
  // Rounding a size this large up to the alignment would wrap around. Pages are touched only as the data arrives.
  if (image.size <= PTRDIFF_MAX) buffer = static_cast<std::byte*>(operator new(image.size, kAlignment, std::nothrow));
  if (!buffer) return fail(Errc::out_of_memory, "no memory for an image of ", image.size, " bytes");
  std::shared_ptr<std::byte> copy(buffer, [](std::byte* bytes) { operator delete(bytes, kAlignment); });
  std::byte* next = buffer;
  HFB_CHECK(image.stream([&](Bytes piece) {
    next = std::ranges::copy(piece, next).out;
    return Status();
  }));
  counters().bytes_copied += image.size;
  return ImageBytes{{buffer, image.size}, std::move(copy)};
}

// The key covers the compressed data itself and not only the hash that it claims, so a damaged source never meets a
// sound one's entry. An entry is made only of data that matched its seal, which therefore needs no second check.
Result<std::optional<ImageBytes>> share_inflated(const StoredImage& image) {
  const std::optional<DiskCache> cache = DiskCache::open("images");
  if (!cache) return std::nullopt;
  const DiskCache::Key key =
      DiskCache::key_of({image.stored, bytes_of(image.seal), bytes_of(image.offset), bytes_of(image.size)});
  Status inflated;
  const auto entry =
      cache->find_or_store(key, image.size, [&](const auto& append) { return inflated = image.stream(append); });
  if (!inflated && inflated.error().code == Errc::damaged) return inflated.error();
  if (!entry) return std::nullopt;
  (entry->is_new ? counters().bytes_copied : counters().bytes_mapped) += image.size;
  return ImageBytes{entry->content, entry->file, entry->hash, true};
}

}  // namespace

Result<ImageBytes> fetch_image(const StoredImage& image, Lifetime lifetime) {
  if (image.compression != Compression::none) HFB_CHECK(check_inflated_size(image.size));
  if (lifetime == Lifetime::transient) return copy_out(image);
  if (image.compression != Compression::none) {
    HFB_TRY(std::optional<ImageBytes> shared, share_inflated(image));
    if (shared) return *std::move(shared);
  } else if (is_aligned(image.stored.data(), kReaderAlignment)) {
    counters().bytes_mapped += image.size;
    return ImageBytes{image.stored};
  }
  return copy_out(image);
}

}  // namespace hfb
