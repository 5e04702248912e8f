// Results that are slow to make, kept on disk from one run to the next.
//
// An entry is one file, named for its key: the content, 8 bytes of magic, a 16-byte hash of the key and the content.
// The content comes first so that it is page-aligned when mapped. A file is never changed once it has its name.
#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <optional>
#include <vector>

#include "runtime/base/os/mapped_file.h"
#include "runtime/format/codec/byte_stream.h"
#include "runtime/format/codec/content_hash.h"

namespace hfb {

// Safe from any thread, and from many processes at once. Trouble with the disk is logged, and costs only speed.
class DiskCache {
 public:
  using Key = ContentHash;

  struct Entry {
    std::shared_ptr<const MappedFile> file;
    Bytes content;
    ContentHash hash;     // of the content
    bool is_new = false;  // this call wrote it
  };

  // Gives an entry's content to `append`, in as many pieces as it likes.
  using Producer = std::function<Status(const std::function<Status(Bytes)>& append)>;

  // A hash of everything that the result depends on.
  static Key key_of(std::initializer_list<Bytes> parts);

  // The subfolder `name` of HIP_FATBIN_CACHE_DIR, or else of hip-fatbin in the user's cache folder, limited by
  // HIP_FATBIN_CACHE_SIZE. Absent if the first variable switches it off, or if the folder cannot be had.
  static std::optional<DiskCache> open(std::string_view name);

  // Fails unless the folder is private to this user, since what it holds is run as code.
  static Result<DiskCache> open_folder(const std::filesystem::path& folder, std::uint64_t size_limit);

  // Absent if there is no entry, or a damaged one.
  std::optional<Entry> find(const Key& key) const;

  // Other readers see the whole entry or none. Those used longest ago make room for it.
  void store(const Key& key, Bytes content) const;

  // Finds the entry, or stores it first. Of those who race for one key, one produces it and all map the same file.
  // Absent if it cannot be stored, or if `produce` fails.
  std::optional<Entry> find_or_store(const Key& key, std::uint64_t size, const Producer& produce) const;

 private:
  DiskCache(std::filesystem::path folder, std::uint64_t size_limit)
      : folder_(std::move(folder)), size_limit_(size_limit) {}

  std::filesystem::path path_of(const Key& key) const;
  bool can_hold(std::uint64_t size) const;
  bool write(const Key& key, std::string_view draft_name, std::uint64_t size, const Producer& produce) const;
  void trim(const std::filesystem::path& spared) const;

  std::filesystem::path folder_;
  std::uint64_t size_limit_;
};

}  // namespace hfb
