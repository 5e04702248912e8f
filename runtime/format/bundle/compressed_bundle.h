// Clang's compressed bundle: a header, then one whole plain bundle as a zlib or zstd stream.
//
//   all  0 "CCOB", 4 u16 version, 6 u16 method
//   v1   8 u32 inflated size, 12 hash, 20 payload
//   v2   8 u32 total size, 12 u32 inflated size, 16 hash, 24 payload
//   v3   8 u64 total size, 16 u64 inflated size, 24 hash, 32 payload
#pragma once

#include "runtime/format/codec/inflater.h"

namespace hfb {

inline constexpr std::string_view kCompressedBundleMagic = "CCOB";

// It borrows the bundle's bytes.
struct CompressedBundle {
  unsigned version;
  Compression method;
  Seal seal;
  Bytes payload;  // version 1 states no size, so there it is all that follows the header
};

Result<CompressedBundle> parse_compressed_bundle(Bytes bytes);

}  // namespace hfb
