// Completes a fat binary whose device code may lie in packs or kpack archives.
#pragma once

#include "runtime/store/side_files.h"

namespace hfb {

// For a listing: points each outlined image at its bytes, or leaves it absent. It reads the packs' indexes, and leaves
// the hashes for ImageFetcher to check.
void follow_references(std::span<FatBinary> binaries, const HomeFolders& home);

// For HIP on a device that accepts `targets`. It opens no pack, and only those targets' kpack archives. `file` names
// the fat binary if that is a whole mapped file.
FatBinary prepare_for_device(FatBinary binary, std::span<const TargetId> targets,
                             const std::filesystem::path& file = {});

}  // namespace hfb
