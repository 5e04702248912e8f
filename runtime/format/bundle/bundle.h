// Clang's offload bundle: a table of entries, then their images.
//
//   0   the 24 characters of kBundleMagic
//   24  u64 entry count
//   32  the entries, packed: u64 image offset, u64 image size, u64 ID length, the ID with no terminator
#pragma once

#include <vector>

#include "runtime/format/codec/byte_stream.h"
#include "runtime/format/target_id.h"

namespace hfb {

inline constexpr std::string_view kBundleMagic = "__CLANG_OFFLOAD_BUNDLE__";

// Far above real use. They keep a damaged count or length from costing time or memory.
inline constexpr std::uint64_t kMaxBundleEntries = 4096;
inline constexpr std::uint64_t kMaxEntryIdLength = 4096;

// Where one image lies. For a compressed bundle, that is within the inflated bytes.
struct Image {
  std::string id;  // as written in the bundle; empty for an image that came without one
  TargetId target;
  std::uint64_t offset;
  std::uint64_t size;
};

// Reads the entry table only, so no page of device code is touched. Every image must lie within `size_limit`.
Result<std::vector<Image>> parse_bundle(ByteStream& bundle, std::uint64_t size_limit);

}  // namespace hfb
