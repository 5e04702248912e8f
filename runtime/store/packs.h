// Finds outlined images in their packs.
#pragma once

#include "runtime/format/pack/pack.h"
#include "runtime/format/pack/pack_reference.h"
#include "runtime/store/image_bytes.h"
#include "runtime/store/side_files.h"

namespace hfb {

// Calls `use` on each place where the image's pack may be, until it succeeds: beside the binary, then on
// HIP_FATBIN_PACK_PATH. The error names every path with what was wrong there. It is Errc::damaged if one of them held a
// stale or damaged pack, and Errc::file if none held any.
Status search_for_pack(const OutlinedImage& image, const HomeFolders& home, const FileSearch::Use& use);

// Fails if the pack is damaged or stale. The image's own bytes are not read.
Result<PackedImage> find_in_pack(Bytes pack, const OutlinedImage& image);

// Maps the image alone, or inflates it, and checks its hash. The result is page-aligned and has an owner.
Result<ImageBytes> fetch_outlined(const OutlinedImage& image, const HomeFolders& home);

}  // namespace hfb
