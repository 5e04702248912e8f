#include "runtime/store/disk_cache.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "runtime/base/log.h"
#include "runtime/base/settings.h"
#include "runtime/store/user_files.h"

namespace hfb {
namespace {

namespace fs = std::filesystem;

struct EntryHeader {
  std::array<char, 8> magic;
  DiskCache::Key checksum;

  bool operator==(const EntryHeader&) const = default;
};

// Entries and half-written ones both end in it. No other file is ever removed.
constexpr std::string_view kExtension = ".hfbcache";

EntryHeader header_for(const DiskCache::Key& key, Bytes content) {
  return {{'H', 'F', 'B', 'C', 'A', 'C', 'H', '1'}, DiskCache::key_of({bytes_of(key), content})};
}

bool read_into(std::ifstream& file, MutableBytes out) {
  return file.read(reinterpret_cast<char*>(out.data()), static_cast<std::streamsize>(out.size())).good();
}

}  // namespace

DiskCache::Key DiskCache::key_of(std::initializer_list<Bytes> parts) {
  std::vector<XXH128_hash_t> hashes;
  for (const Bytes part : parts) hashes.push_back(XXH3_128bits(part.data(), part.size()));
  const XXH128_hash_t whole = XXH3_128bits(hashes.data(), std::span(hashes).size_bytes());
  return {whole.high64, whole.low64};
}

std::optional<DiskCache> DiskCache::open(std::string_view name) {
  fs::path root = setting("HIP_FATBIN_CACHE_DIR").value_or("");
  if (root == "off") return std::nullopt;
  if (root.empty()) {
    const std::optional<fs::path> caches = user_cache_folder();
    if (!caches) return std::nullopt;
    root = *caches / "hip-fatbin";
  }
  Result<DiskCache> cache = open_folder(root / name, kDefaultSizeLimit);
  if (cache) return *std::move(cache);
  log(LogLevel::info, "going on without the disk cache: ", cache.error().message);
  return std::nullopt;
}

Result<DiskCache> DiskCache::open_folder(const fs::path& folder, std::uint64_t size_limit) {
  HFB_CHECK(make_private_folder(folder));
  return DiskCache(folder, size_limit);
}

fs::path DiskCache::path_of(const Key& key) const {
  return folder_ / concat(hex(key[0]), '-', hex(key[1]), kExtension);
}

// It is read and not mapped, so that a file that shrinks meanwhile cannot raise a signal.
std::optional<std::vector<std::byte>> DiskCache::find(const Key& key) const {
  const fs::path path = path_of(key);
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) return std::nullopt;
  if (size >= sizeof(EntryHeader) && size <= size_limit_) {
    std::ifstream file(path, std::ios::binary);
    EntryHeader header{};
    std::vector<std::byte> content(size - sizeof header);
    if (read_into(file, writable_bytes_of(header)) && read_into(file, content) && header == header_for(key, content)) {
      fs::last_write_time(path, fs::file_time_type::clock::now(), error);
      return content;
    }
  }
  log(LogLevel::info, "ignoring the damaged cache file ", printable(path.string()));
  return std::nullopt;
}

// There is no sync: a file that a power cut leaves incomplete fails its checksum.
void DiskCache::store(const Key& key, Bytes content) const {
  const std::uint64_t size = sizeof(EntryHeader) + content.size();
  if (size > std::min(size_limit_, largest_writable_file())) return;
  make_room(size);

  std::random_device random;
  const fs::path draft = folder_ / concat("draft-", random(), '-', random(), kExtension);
  const EntryHeader header = header_for(key, content);
  std::ofstream file(draft, std::ios::binary);
  file << as_text(bytes_of(header)) << as_text(content);
  file.close();
  std::error_code error;
  if (file) fs::rename(draft, path_of(key), error);
  if (file && !error) return;
  log(LogLevel::info, "cannot write to the cache in ", printable(folder_.string()));
  fs::remove(draft, error);
}

void DiskCache::make_room(std::uint64_t needed) const {
  struct File {
    fs::file_time_type last_used;
    std::uint64_t size;
    fs::path path;
  };
  std::vector<File> files;
  std::uint64_t total = needed;
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code gone;  // another process may be making room too
    File file{entry->last_write_time(gone), entry->file_size(gone), entry->path()};
    if (gone || file.path.extension() != kExtension) continue;
    total += file.size;
    files.push_back(std::move(file));
  }
  std::ranges::sort(files, {}, &File::last_used);
  for (auto file = files.begin(); file != files.end() && total > size_limit_; ++file) {
    fs::remove(file->path, error);
    total -= file->size;
  }
}

}  // namespace hfb
