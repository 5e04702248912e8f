// Clang's offload bundle: a table of entries, then their images.
//
//   0   the 24 characters of kBundleMagic
//   24  u64 entry count
//   32  the entries, packed: u64 image offset, u64 image size, u64 ID length, the ID with no terminator
//
// Its compressed form is a header, then one whole plain bundle as a zlib or zstd stream.
//
//   all  0 "CCOB", 4 u16 version, 6 u16 method
//   v1   8 u32 inflated size, 12 hash, 20 payload
//   v2   8 u32 total size, 12 u32 inflated size, 16 hash, 24 payload
//   v3   8 u64 total size, 16 u64 inflated size, 24 hash, 32 payload
#pragma once

#include "runtime/format/image.h"

namespace hfb {

inline constexpr std::string_view kBundleMagic = "__CLANG_OFFLOAD_BUNDLE__";
inline constexpr std::string_view kCompressedBundleMagic = "CCOB";

// Far above real use. They keep a damaged count or length from costing time or memory.
inline constexpr std::uint64_t kMaxBundleEntries = 4096;
inline constexpr std::uint64_t kMaxEntryIdLength = 4096;

bool is_bundle(Bytes bytes);

// It borrows the bytes.
struct Bundle {
  Bytes bytes;                // version 1 of the compressed form states no size, so there it is all that was given
  std::vector<Image> images;  // without the empty entries, such as the host's
};

// `bytes` may go on past its end. It reads the table only, so no page of device code is touched, and inflates no more.
Result<Bundle> parse_bundle(Bytes bytes);

// Both take the bytes of a parsed bundle. The second cuts off what follows it, and may have to inflate it for that.
bool states_its_size(Bytes bundle);
Result<Bytes> exact_extent(Bytes bundle);

}  // namespace hfb
