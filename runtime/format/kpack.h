// AMD's kpack archive, which holds the device code that has been moved out of ROCm's libraries.
//
//   0 "KPAK", 4 u32 version (1), 8 u64 offset of the index
//
// The index is a MessagePack map. toc[<binary>#<module>][<target>] gives an image's `ordinal` and `original_size`.
// With `compression_scheme` "none", blobs[ordinal] gives its `offset` and `size`. With "zstd-per-kernel", the region at
// `zstd_offset` holds a u32 count, then for each ordinal a u32 size and one zstd frame.
#pragma once

#include "runtime/format/fat_binary.h"

namespace hfb {

inline constexpr std::string_view kKpackMagic = "KPAK";

// One fat binary for each module, labelled with its key. Nothing is inflated.
Result<std::vector<FatBinary>> read_kpack(Bytes archive);

}  // namespace hfb
