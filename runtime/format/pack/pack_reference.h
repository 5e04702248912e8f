// What outlining leaves in place of device code: a bundle whose one entry, which no device matches, says which pack
// holds each image. docs/reference/pack-format.md is the specification.
//
//   entry  0 u32 version, 4 u32 image count, 8 the rows, packed
//   row    0 hash, 16 u64 image size, 24 u16 ID length, 26 u16 path length, 28 the ID, then the path
#pragma once

#include <optional>
#include <vector>

#include "runtime/format/bundle/bundle.h"

namespace hfb {

inline constexpr std::string_view kPackReferenceId = "pack-none-hipfatbin-none--ref";

struct ReferenceRow {
  std::string id;    // as a bundle would spell it, with its offload kind
  std::string pack;  // in UTF-8, with / between its parts, and relative to the folder of the binary
  std::uint64_t size = 0;
  ContentHash hash;
};

// The images that it names, all absent so far. Nothing if the bundle is no reference.
Result<std::optional<std::vector<Image>>> read_pack_reference(const Bundle& bundle);

// The same for bytes that may be anything.
Result<std::optional<std::vector<Image>>> read_pack_reference(Bytes bytes);

// The whole bundle. It needs no alignment.
Result<std::vector<std::byte>> write_pack_reference(std::span<const ReferenceRow> images);

}  // namespace hfb
