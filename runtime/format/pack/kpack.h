// AMD's kpack archive, which holds the device code that has been moved out of ROCm's libraries.
//
//   0 "KPAK", 4 u32 version (1), 8 u64 offset of the index
//
// The index is a MessagePack map. toc[<binary>#<module>][<target>] gives an image's `ordinal` and `original_size`.
// With `compression_scheme` "none", blobs[ordinal] gives its `offset` and `size`. With "zstd-per-kernel", the region at
// `zstd_offset` holds a u32 count, then for each ordinal a u32 size and one zstd frame.
//
// A library's wrappers then have another magic, and lead to a MessagePack map with `kernel_name` and
// `kpack_search_paths`. The last field of each is its module's index.
#pragma once

#include "runtime/format/fat_binary.h"

namespace hfb {

inline constexpr std::string_view kKpackMagic = "KPAK";
inline constexpr std::uint32_t kKpackWrapperMagic = 0x4b504948;

// One fat binary for each module, or for the one that is named, labelled with its key. Nothing is inflated.
Result<std::vector<FatBinary>> read_kpack(Bytes archive, std::optional<std::string_view> only_module = std::nullopt);

// `bytes` may go on past the map.
Result<KpackReference> read_kpack_reference(Bytes bytes, std::uint64_t module_index);

// The same as a fat binary, whose reference is still to be followed.
FatBinary kpack_module(Bytes reference, std::uint64_t module_index);

}  // namespace hfb
