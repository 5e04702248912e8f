// Writes bundles in every layout that docs/reference/abi.md allows, where the product's own writer knows only the best
// one. The two share no code, so the tests use this one too.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "runtime/format/codec/bundle_hash.h"

namespace hfb::tool::conform {

// The bytes of an image, a bundle or a file.
using Blob = std::string;

struct Entry {
  std::string id;
  Blob image;
};
using Entries = std::vector<Entry>;

inline Entry host_entry() { return {"host-x86_64-unknown-linux--", ""}; }

struct Packing {
  std::size_t alignment = 4096;
  bool images_reversed = false;  // in the opposite order to their entries
};

// Where the fields of a bundle and of its first entry lie.
inline constexpr std::size_t kEntryCountOffset = 24;
inline constexpr std::size_t kImageOffsetOffset = 32;
inline constexpr std::size_t kImageSizeOffset = 40;
inline constexpr std::size_t kIdLengthOffset = 48;

// Exactly these entries, with no host entry added.
Blob pack(const Entries& entries, Packing packing = {});

enum class Method : std::uint16_t { zlib = 0, zstd = 1 };
Result<Blob> compress(const Blob& bundle, std::uint16_t version, Method method, const BundleHash& hash);

template <class T>
Blob overwritten(Blob blob, std::size_t offset, T value) {
  return blob.replace(offset, sizeof value, reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace hfb::tool::conform
