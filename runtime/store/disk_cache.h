// Results that are slow to make, kept on disk from one run to the next.
//
// An entry is one file, named for its key: 8 bytes of magic, a 16-byte hash of the key and the content, the content.
#pragma once

#include <array>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <vector>

#include "runtime/base/bytes.h"

namespace hfb {

// Safe from any thread, and from many processes at once. Trouble with the disk is logged, and costs only speed.
class DiskCache {
 public:
  using Key = std::array<std::uint64_t, 2>;

  static constexpr std::uint64_t kDefaultSizeLimit = std::uint64_t{1} << 30;

  // A hash of everything that the result depends on.
  static Key key_of(std::initializer_list<Bytes> parts);

  // The subfolder `name` of HIP_FATBIN_CACHE_DIR, or else of hip-fatbin in the user's cache folder. Absent if that
  // variable is "off", or if the folder cannot be had.
  static std::optional<DiskCache> open(std::string_view name);

  // Fails unless the folder is private to this user, since what it holds is run as code.
  static Result<DiskCache> open_folder(const std::filesystem::path& folder, std::uint64_t size_limit);

  // Absent if there is no entry, or a damaged one.
  std::optional<std::vector<std::byte>> find(const Key& key) const;

  // Other readers see the whole entry or none. Those used longest ago make room for it.
  void store(const Key& key, Bytes content) const;

 private:
  DiskCache(std::filesystem::path folder, std::uint64_t size_limit)
      : folder_(std::move(folder)), size_limit_(size_limit) {}

  std::filesystem::path path_of(const Key& key) const;
  void make_room(std::uint64_t needed) const;

  std::filesystem::path folder_;
  std::uint64_t size_limit_;
};

}  // namespace hfb
