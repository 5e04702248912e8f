// Finds outlined images in their packs.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "runtime/format/pack.h"
#include "runtime/format/pack_reference.h"
#include "runtime/store/image_bytes.h"

namespace hfb {

// The folders that the binary with a reference in it lies in: behind any symbolic links, then as it was named.
using HomeFolders = std::vector<std::filesystem::path>;
HomeFolders home_of_file(const std::filesystem::path& binary);
HomeFolders home_of_address(const void* address);  // none outside any module

// Calls `use` on each place where the image's pack may be, until it succeeds: beside the binary, then on
// HIP_FATBIN_PACK_PATH. The error names every path with what was wrong there. It is Errc::damaged if one of them held a
// stale or damaged pack, and Errc::file if none held any.
Status search_for_pack(const OutlinedImage& image, const HomeFolders& home,
                       const std::function<Status(const std::filesystem::path&)>& use);

// Fails if the pack is damaged or stale. The image's own bytes are not read.
Result<PackedImage> find_in_pack(Bytes pack, const OutlinedImage& image);

// Maps the image alone, or inflates it, and checks its hash. The result is page-aligned and has an owner.
Result<ImageBytes> fetch_outlined(const OutlinedImage& image, const HomeFolders& home);

}  // namespace hfb
