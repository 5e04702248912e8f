// Completes the listing of a file whose device code lies in packs or kpack archives.
#pragma once

#include "runtime/format/fat_binary.h"
#include "runtime/store/packs.h"

namespace hfb {

// Points each outlined image at its bytes, or records why they cannot be had. It reads the packs' indexes, and leaves
// the hashes for ImageReader to check.
void follow_references(std::span<FatBinary> binaries, const HomeFolders& home);

}  // namespace hfb
