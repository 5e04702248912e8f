// Finds the packs and kpack archives that hold a binary's device code.
#pragma once

#include "runtime/format/fat_binary.h"

namespace hfb {

HomeFolders home_of_file(const std::filesystem::path& binary);
HomeFolders home_of_address(const void* address);  // none outside any module

using UseFile = std::function<Status(const std::filesystem::path&)>;

// Calls `use` on each place where an outlined image's pack may be, until it succeeds: beside the binary, then on
// HIP_FATBIN_PACK_PATH. The error names every path with what was wrong there. It is Errc::damaged if one of them held a
// stale or damaged pack, and Errc::file if none held any.
Status search_for_pack(const Image& outlined, const UseFile& use);

// The pack's copy of an outlined image, whose bytes are not read. It fails if the pack is damaged or stale.
Result<Image> find_in_pack(Bytes pack, const Image& outlined);

// Looks in every archive that the reference and the ROCM_KPACK_PATH settings name. Of two images for one target, the
// first counts. `targets` is what a device accepts, best first; with none, archives for any target are taken. If there
// is no image, the error names every path that was tried.
Result<std::vector<Image>> find_kpack_images(const KpackReference& reference, const HomeFolders& home,
                                             std::span<const TargetId> targets);

}  // namespace hfb
