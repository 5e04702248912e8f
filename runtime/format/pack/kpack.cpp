#include "runtime/format/pack/kpack.h"

#include <msgpack/null_visitor.hpp>
#include <msgpack/unpack.hpp>

namespace hfb {
namespace {

constexpr std::uint32_t kVersion = 1;
constexpr std::uint64_t kVersionField = 4;
constexpr std::uint64_t kIndexField = 8;
constexpr std::uint64_t kAbsent = UINT64_MAX;

struct Index {
  struct Row {
    std::string_view module, target;
    std::uint64_t ordinal = kAbsent;
    std::uint64_t size = kAbsent;
  };
  struct Blob {
    std::uint64_t offset = kAbsent;
    std::uint64_t size = kAbsent;
  };

  std::string_view scheme;
  std::uint64_t zstd_offset = kAbsent;
  std::vector<Row> rows;
  std::vector<Blob> blobs;
};

// One pass with no tree, so that no declared count is ever allocated. It keeps the keys that lead to the current value.
class PathVisitor : public msgpack::null_visitor {
 public:
  static constexpr std::size_t kMaxDepth = 32;

  bool start_map(std::uint32_t) { return enter(); }
  bool start_array(std::uint32_t) { return enter(); }
  bool end_map() { return leave(); }
  bool end_array() { return leave(); }
  bool start_map_key() { return reading_key_ = true; }
  bool end_map_key() { return !(reading_key_ = false); }

 protected:
  bool is_in(std::string_view key, std::size_t depth) const { return path_.size() == depth && path_[0] == key; }

  // Returns whether `text` was a key.
  bool take_key(std::string_view text) {
    if (reading_key_) path_.back() = text;
    return reading_key_;
  }

  std::vector<std::string_view> path_;  // the current key at each level; empty in an array

 private:
  bool enter() {
    path_.emplace_back();
    return path_.size() <= kMaxDepth;
  }

  bool leave() {
    path_.pop_back();
    return true;
  }

  bool reading_key_ = false;
};

class IndexReader : public PathVisitor {
 public:
  Index index;

  bool start_map(std::uint32_t size) {
    if (is_in("toc", 3)) index.rows.push_back({path_[1], path_[2]});
    if (is_in("blobs", 2)) index.blobs.emplace_back();
    return PathVisitor::start_map(size);
  }

  bool visit_str(const char* data, std::uint32_t size) {
    if (!take_key({data, size}) && is_in("compression_scheme", 1)) index.scheme = {data, size};
    return true;
  }

  bool visit_positive_integer(std::uint64_t value) {
    if (is_in("zstd_offset", 1)) index.zstd_offset = value;
    if (is_in("toc", 4) && !index.rows.empty()) {
      if (path_.back() == "ordinal") index.rows.back().ordinal = value;
      if (path_.back() == "original_size") index.rows.back().size = value;
    }
    if (is_in("blobs", 3) && !index.blobs.empty()) {
      if (path_.back() == "offset") index.blobs.back().offset = value;
      if (path_.back() == "size") index.blobs.back().size = value;
    }
    return true;
  }
};

class ReferenceReader : public PathVisitor {
 public:
  std::string_view name;
  std::vector<std::string_view> search_paths;

  bool visit_str(const char* data, std::uint32_t size) {
    if (take_key({data, size})) return true;
    if (is_in("kernel_name", 1)) name = {data, size};
    if (is_in("kpack_search_paths", 2)) search_paths.emplace_back(data, size);
    return search_paths.size() <= kMaxSearchPaths;
  }

 private:
  static constexpr std::size_t kMaxSearchPaths = 256;
};

// The stored bytes of each image, by ordinal.
Result<std::vector<Bytes>> read_blobs(Bytes archive, const Index& index) {
  std::vector<Bytes> blobs;
  if (index.scheme == "none") {
    for (const Index::Blob& blob : index.blobs) {
      HFB_TRY(blobs.emplace_back(), slice(archive, blob.offset, blob.size, "an image"));
    }
    return blobs;
  }
  if (index.scheme != "zstd-per-kernel") {
    return fail(Errc::damaged, "the kpack archive has the unknown compression scheme '", printable(index.scheme), "'");
  }
  HFB_TRY(const auto count, read_at<std::uint32_t>(archive, index.zstd_offset, "the count of frames"));
  for (std::uint64_t at = index.zstd_offset + sizeof count; blobs.size() < count;) {
    HFB_TRY(const auto size, read_at<std::uint32_t>(archive, at, "a frame's size"));
    HFB_TRY(blobs.emplace_back(), slice(archive, at + sizeof size, size, "a frame"));
    at += sizeof size + size;
  }
  return blobs;
}

}  // namespace

Result<std::vector<FatBinary>> read_kpack(Bytes archive, std::optional<std::string_view> only_module) {
  if (!starts_with(archive, kKpackMagic)) return fail(Errc::damaged, "it is not a kpack archive");
  HFB_TRY(const auto version, read_at<std::uint32_t>(archive, kVersionField, "the kpack header"));
  HFB_TRY(const auto offset, read_at<std::uint64_t>(archive, kIndexField, "the kpack header"));
  if (version != kVersion) return fail(Errc::damaged, "the kpack archive has version ", version, "; 1 is known");
  if (offset >= archive.size()) return out_of_bounds("the kpack index", offset, 1, archive.size());
  const std::string_view packed = as_text(archive.subspan(offset));
  IndexReader reader;
  if (!msgpack::parse(packed.data(), packed.size(), reader)) {
    return fail(Errc::damaged, "the kpack index is not valid MessagePack, or nests deeper than ",
                PathVisitor::kMaxDepth);
  }
  const Index& index = reader.index;
  HFB_TRY(const std::vector<Bytes> blobs, read_blobs(archive, index));

  std::vector<FatBinary> binaries;
  for (const Index::Row& row : index.rows) {
    if (only_module && row.module != only_module) continue;
    if (row.ordinal >= blobs.size() || row.size == kAbsent) {
      return fail(Errc::damaged, "the kpack index names an image that is not there, for ", printable(row.module));
    }
    const Bytes blob = blobs[row.ordinal];
    if (binaries.empty() || binaries.back().label != row.module) {
      binaries.push_back({Packaging::kpack, blob, {}, std::string(row.module)});
    }
    const TargetId target = parse_target(row.target.starts_with("gfx") ? concat("amdgcn-amd-amdhsa--", row.target)
                                                                       : std::string(row.target));
    const HostRange place{offset_in(archive, blob), blob};
    binaries.back().images.push_back(index.scheme == "none"
                                         ? plain_image(place, OffloadKind::hip, target)
                                         : Image{"", target, 0, row.size, OffloadKind::hip, blob, Compression::zstd});
  }
  return binaries;
}

Result<KpackReference> read_kpack_reference(Bytes bytes, std::uint64_t module_index) {
  ReferenceReader reader;
  const std::string_view packed = as_text(bytes);
  if (!msgpack::parse(packed.data(), packed.size(), reader) || reader.name.empty()) {
    return fail(Errc::damaged, "the kpack reference is not a MessagePack map with a kernel_name");
  }
  return KpackReference{concat(reader.name, '#', module_index), std::move(reader.search_paths)};
}

FatBinary kpack_module(Bytes bytes, std::uint64_t module_index) {
  Result<KpackReference> reference = read_kpack_reference(bytes, module_index);
  if (!reference) return unreadable(Packaging::kpack, bytes, reference.error());
  FatBinary binary =
      unreadable(Packaging::kpack, bytes, fail(Errc::unsupported, "its device code has been moved to .kpack archives"));
  binary.kpack_reference = *std::move(reference);
  return binary;
}

}  // namespace hfb
