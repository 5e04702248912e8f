// Finds the images of a module whose code AMD's tools have moved into kpack archives.
#pragma once

#include <span>

#include "runtime/base/os/mapped_file.h"
#include "runtime/format/pack/kpack.h"
#include "runtime/store/side_files.h"

namespace hfb {

struct KpackImage {
  DeviceImage image;
  std::filesystem::path archive;
  std::shared_ptr<const MappedFile> mapping;  // of the archive
};

// Looks in every archive that the reference and the ROCM_KPACK_PATH settings name. Of two images for one target, the
// first counts. `targets` is what a device accepts, best first; with none, archives for any target are taken. If there
// is no image, the error names every path that was tried.
Result<std::vector<KpackImage>> find_kpack_images(const KpackReference& reference, const HomeFolders& home,
                                                  std::span<const TargetId> targets);

}  // namespace hfb
