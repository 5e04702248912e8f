// Writes the formats that bundle.h describes. The same input always gives the same bytes.
#pragma once

#include <string>
#include <vector>

#include "runtime/base/bytes.h"
#include "runtime/format/target_id.h"

namespace hfb {

// It borrows the image.
struct BundleEntry {
  std::string id;
  Bytes image;
};

// The entry ID that clang would write for an AMD or SPIR-V target, and ours for an Intel one.
std::string entry_id(const TargetId& target);

// The empty host entry comes first, as other readers expect. Each image starts at a multiple of `alignment`.
std::vector<std::byte> write_bundle(std::span<const BundleEntry> entries, std::uint64_t alignment = kImageAlignment);

// The same up to the end of its entry table. No image is read.
std::vector<std::byte> write_bundle_table(std::span<const BundleEntry> entries, std::uint64_t alignment);

// Version 2 with zstd, which every reader of compressed bundles since LLVM 19 takes. As clang does, it looks far back
// for matches, since the images of one bundle have much in common.
Result<std::vector<std::byte>> compress_bundle(Bytes bundle);

}  // namespace hfb
