#include "runtime/store/disk_cache.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <random>

#include "runtime/base/log.h"
#include "runtime/base/os/paths.h"
#include "runtime/base/settings.h"
#include "runtime/store/file_lock.h"
#include "runtime/store/user_files.h"

namespace hfb {
namespace {

namespace fs = std::filesystem;

struct Trailer {
  std::array<char, 8> magic;
  ContentHash checksum;

  bool operator==(const Trailer&) const = default;
};

// Entries and half-written ones both end in it. No other file is ever removed.
constexpr std::string_view kExtension = ".hfbcache";

constexpr std::uint32_t kDefaultLimitInMiB = 4096;

// Every store looks at every entry, so their number is bounded too.
constexpr std::size_t kMaxEntries = 4096;

// Several times what inflating and checking the largest known bundle takes. After it, the writer is taken to be
// stopped.
constexpr std::chrono::seconds kPatience{20};

Trailer trailer_for(const DiskCache::Key& key, const ContentHash& content) {
  return {{'H', 'F', 'B', 'C', 'A', 'C', 'H', '2'}, hash_of(bytes_of(std::array{key, content}))};
}

std::uint64_t configured_limit() {
  return std::uint64_t{number_setting("HIP_FATBIN_CACHE_SIZE", "MiB").value_or(kDefaultLimitInMiB)} << 20;
}

std::string unique_name() {
  std::random_device random;
  return concat(random(), '-', random());
}

}  // namespace

DiskCache::Key DiskCache::key_of(std::initializer_list<Bytes> parts) {
  Hasher whole;
  for (const Bytes part : parts) whole.add(bytes_of(hash_of(part)));
  return whole.result();
}

std::optional<DiskCache> DiskCache::open(std::string_view name) {
  constexpr const char* kVariable = "HIP_FATBIN_CACHE_DIR";
  const std::optional<bool> is_on = switch_setting(kVariable);
  if (is_on == false) return std::nullopt;
  fs::path root = is_on ? fs::path() : to_path(without_blanks(setting(kVariable).value_or("")));
  if (root.empty()) {
    const std::optional<fs::path> caches = user_cache_folder();
    if (!caches) return std::nullopt;
    root = *caches / "hip-fatbin";
  }
  Result<DiskCache> cache = open_folder(root / name, configured_limit());
  if (cache) return *std::move(cache);
  log(LogLevel::info, "going on without the disk cache: ", cache.error().message);
  return std::nullopt;
}

Result<DiskCache> DiskCache::open_folder(const fs::path& folder, std::uint64_t size_limit) {
  HFB_CHECK(make_private_folder(folder));
  return DiskCache(folder, size_limit);
}

fs::path DiskCache::path_of(const Key& key) const { return folder_ / concat(to_string(key), kExtension); }

std::optional<DiskCache::Entry> DiskCache::find(const Key& key) const {
  const fs::path path = path_of(key);
  const auto file = MappedFile::open(path);
  if (!file) return std::nullopt;
  const Bytes bytes = (*file)->bytes();
  if (const auto trailer = read_at<Trailer>(bytes, bytes.size() - sizeof(Trailer), "the trailer")) {
    const Bytes content = bytes.first(bytes.size() - sizeof(Trailer));
    if (const ContentHash hash = hash_of(content); *trailer == trailer_for(key, hash)) {
      std::error_code read_only;
      fs::last_write_time(path, fs::file_time_type::clock::now(), read_only);
      return Entry{*file, content, hash};
    }
  }
  log(LogLevel::info, "ignoring the damaged cache file ", printable(path.string()));
  return std::nullopt;
}

void DiskCache::store(const Key& key, Bytes content) const {
  if (!can_hold(content.size())) return;
  write(key, unique_name(), content.size(), [&](const auto& append) { return append(content); });
}

std::optional<DiskCache::Entry> DiskCache::find_or_store(const Key& key, std::uint64_t size,
                                                         const Producer& produce) const {
  if (std::optional<Entry> entry = find(key)) return entry;
  if (!can_hold(size)) return std::nullopt;
  std::error_code error;
  const bool was_damaged = fs::exists(path_of(key), error);
  bool is_new = false;
  {
    // Those who waited check the entry after the lock is released, side by side.
    const FileLock lock(folder_ / "lock", key.low, kPatience);
    is_new = was_damaged ? !find(key) : !fs::exists(path_of(key), error);
    // Under the lock the draft has a fixed name, so that it replaces what a killed writer left.
    if (is_new && !write(key, lock.is_held() ? to_string(key) : unique_name(), size, produce)) return std::nullopt;
  }
  std::optional<Entry> entry = find(key);
  if (entry) entry->is_new = is_new;
  return entry;
}

bool DiskCache::can_hold(std::uint64_t size) const {
  return fits(sizeof(Trailer), size, std::min(size_limit_, largest_writable_file()));
}

// There is no sync: a file that a power cut leaves incomplete fails its checksum.
bool DiskCache::write(const Key& key, std::string_view draft_name, std::uint64_t size, const Producer& produce) const {
  const fs::path draft = folder_ / concat("draft-", draft_name, kExtension);
  std::error_code error;
  // Where locks reach only one host, another may be writing under this name. It keeps its file, and we get a new one.
  fs::remove(draft, error);
  std::ofstream file(draft, std::ios::binary);
  Hasher hasher;
  std::uint64_t written = 0;
  const auto check_file = [&]() -> Status {
    return file ? Status() : fail(Errc::file, "the disk is full or read-only");
  };
  Status outcome = produce([&](Bytes piece) -> Status {
    written += piece.size();
    if (written > size) return fail(Errc::damaged, "the content is longer than announced");
    hasher.add(piece);
    file << as_text(piece);
    return check_file();
  });
  file << as_text(bytes_of(trailer_for(key, hasher.result())));
  file.close();
  if (outcome) outcome = check_file();
  if (outcome) fs::rename(draft, path_of(key), error);
  if (outcome && !error) {
    trim(path_of(key));
    return true;
  }
  log(LogLevel::info, "cannot add to the cache in ", printable(folder_.string()), ": ",
      outcome ? error.message() : outcome.error().message);
  fs::remove(draft, error);
  return false;
}

// It follows the write, so that a size that a damaged file only claims evicts nothing.
void DiskCache::trim(const fs::path& spared) const {
  struct File {
    fs::file_time_type last_used;
    std::uint64_t size;
    fs::path path;
  };
  std::vector<File> files;
  std::uint64_t total = 0;
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code gone;  // another process may be trimming too
    File file{entry->last_write_time(gone), entry->file_size(gone), entry->path()};
    if (gone || file.path.extension() != kExtension) continue;
    total += file.size;
    if (file.path != spared) files.push_back(std::move(file));
  }
  std::ranges::sort(files, std::ranges::greater(), &File::last_used);
  for (; !files.empty() && (total > size_limit_ || files.size() >= kMaxEntries); files.pop_back()) {
    fs::remove(files.back().path, error);
    total -= files.back().size;
  }
}

}  // namespace hfb
