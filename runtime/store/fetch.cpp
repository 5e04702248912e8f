#include "runtime/store/fetch.h"

#include "runtime/base/aligned_memory.h"
#include "runtime/base/counters.h"
#include "runtime/format/pack/pack.h"
#include "runtime/store/image_cache.h"
#include "runtime/store/side_files.h"

namespace hfb {
namespace {

// Drivers read an image's headers as structs, whose widest field has 8 bytes. None of them needs a whole page.
constexpr std::size_t kReaderAlignment = 8;

Result<std::optional<ImageBytes>> share_inflated(const Image& image) {
  const std::optional<DiskCache> cache = open_image_cache();
  HFB_TRY(const std::optional<DiskCache::Entry> entry, cache ? find_or_inflate(*cache, image) : std::nullopt);
  if (!entry) return std::nullopt;
  if (!entry->is_new) counters().bytes_mapped += image.size;
  return ImageBytes{entry->content, entry->file, entry->hash, true};
}

}  // namespace

Result<ImageBytes> ImageFetcher::fetch(const Image& image) {
  if (!image.is_absent()) {
    Result<ImageBytes> code = fetch_checked(image);
    if (code || !image.side_file) return code;
    if (image.pack.empty())
      return fail(code.error().code, printable(image.side_file->path), ": ", code.error().message);
  }
  // A listing goes by the first pack whose index has the image, so a later one may still hold a sound copy.
  ImageBytes code;
  HFB_CHECK(search_for_pack(image, [&](const std::filesystem::path& path) -> Status {
    HFB_TRY(code, fetch_from_pack(path, image));
    return {};
  }));
  return code;
}

Result<ImageBytes> ImageFetcher::fetch_from_pack(const std::filesystem::path& path, const Image& outlined) const {
  // Only the image stays mapped, since each of a library's fat binaries comes here for the same large pack.
  HFB_TRY(const auto whole, MappedFile::open(path));
  HFB_TRY(Image packed, find_in_pack(whole->bytes(), outlined));
  const std::uint64_t start = offset_in(whole->bytes(), packed.stored);
  const std::uint64_t lead = start % kImageAlignment;  // only a compressed bundle has any
  HFB_TRY(const auto part, MappedFile::open(path, FileRange{start - lead, lead + packed.stored.size()}));
  packed.stored = part->bytes().subspan(lead);
  HFB_TRY(ImageBytes code,
          ImageFetcher(purpose_ == Purpose::inspect ? purpose_ : Purpose::load_file).fetch_checked(packed));
  return code.owner ? code : ImageBytes{code.bytes, part, std::nullopt, true};
}

Result<ImageBytes> ImageFetcher::fetch_checked(const Image& image) {
  HFB_TRY(ImageBytes code, fetch_stored(image));
  if (image.hash && (code.hash ? *code.hash : hash_of(code.bytes)) != *image.hash) return hash_mismatch();
  return code;
}

Result<ImageBytes> ImageFetcher::fetch_stored(const Image& image) {
  const bool is_for_module = purpose_ != Purpose::inspect;
  const bool is_transient = purpose_ == Purpose::load_copy && !image.side_file;
  if (image.is_compressed()) {
    HFB_CHECK(check_inflated_size(image.size));
    HFB_TRY(std::optional<ImageBytes> shared, is_for_module ? share_inflated(image) : std::nullopt);
    if (shared) return *std::move(shared);
  } else if (!is_for_module || (!is_transient && is_aligned(image.stored.data(), kReaderAlignment))) {
    if (is_for_module) counters().bytes_mapped += image.size;
    return ImageBytes{image.stored, image.side_file ? image.side_file->owner : nullptr};
  }
  HFB_TRY(ImageBytes copy, copy_out(image));
  if (is_for_module) counters().bytes_copied += image.size;
  return copy;
}

// Pages are touched only as the data arrives, so a size that the file only claims costs no memory.
Result<ImageBytes> ImageFetcher::copy_out(const Image& image) {
  const auto copy = std::static_pointer_cast<std::byte>(allocate_aligned(image.size, kImageAlignment));
  // Without the memory, reading on still tells whether the size was true.
  HFB_CHECK(stream(image, [next = copy.get()](Bytes piece) mutable {
    if (next) next = std::copy_n(piece.data(), piece.size(), next);
    return Status();
  }));
  if (!copy) return fail(Errc::out_of_memory, "no memory for an image of ", image.size, " bytes");
  return ImageBytes{{copy.get(), image.size}, copy};
}

Status ImageFetcher::stream(const Image& image, const Image::Take& take) {
  if (!image.seal) return image.stream(take);
  std::unique_ptr<Inflater> inflater = std::move(inflater_);  // it is of no use after a failure
  if (std::exchange(source_, image.stored.data()) != image.stored.data()) return verdict_ = image.stream(take);
  HFB_CHECK(verdict_);
  if (!inflater || position_ > image.offset) {
    HFB_TRY(inflater, Inflater::open(image.compression, image.stored));
    position_ = 0;
  }
  HFB_CHECK(image.stream_from(*inflater, position_, take));
  position_ = image.offset + image.size;
  inflater_ = std::move(inflater);
  return {};
}

}  // namespace hfb
