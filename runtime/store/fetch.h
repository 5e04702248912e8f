// The last step from bytes to an image: its code, copied only where it must be.
#pragma once

#include "runtime/format/image.h"

namespace hfb {

struct ImageBytes {
  Bytes bytes;                        // aligned as drivers need, unless they were fetched only to be inspected
  std::shared_ptr<const void> owner;  // of a copy or a mapping; null if `bytes` lie in the fat binary
  std::optional<ContentHash> hash;    // if it came at no cost
  bool is_file_mapping = false;       // `owner` maps just these from a pack or the cache, shared and page-aligned
};

// A module's image is counted as mapped or as copied. If it is compressed, it is inflated into the user's cache, where
// every process maps the same pages, or into private memory if there is no cache to be had.
enum class Purpose {
  inspect,        // nothing is counted or cached
  load_embedded,  // the fat binary lasts as long as the module: it is part of a program or library
  load_file,      // as long, but in a mapped file that can be rewritten meanwhile
  load_copy,      // it lasts for this call only, being the caller's buffer
};

// The first image that is inflated from a compressed bundle inflates all of it, to check it. Fetching the others in
// order inflates it once more. It must not outlive the images' bytes, and is not safe for use by two threads at once.
class ImageFetcher {
 public:
  explicit ImageFetcher(Purpose purpose = Purpose::inspect) : purpose_(purpose) {}

  // An outlined image comes from the first pack whose copy matches its hash. If there is no pack, that is Errc::file.
  Result<ImageBytes> fetch(const Image& image);

 private:
  Result<ImageBytes> fetch_from_pack(const std::filesystem::path& path, const Image& outlined) const;
  Result<ImageBytes> fetch_checked(const Image& image);
  Result<ImageBytes> fetch_stored(const Image& image);
  Result<ImageBytes> copy_out(const Image& image);
  Status stream(const Image& image, const Image::Take& take);

  Purpose purpose_;
  const std::byte* source_ = nullptr;  // the compressed bundle that was inflated last
  Status verdict_;                     // on all of it
  std::unique_ptr<Inflater> inflater_;
  std::uint64_t position_ = 0;  // of inflater_
};

}  // namespace hfb
