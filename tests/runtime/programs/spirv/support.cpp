#include "tests/runtime/programs/spirv/support.h"

#include "runtime/format/fat_binary.h"

namespace hfb::test {

std::vector<Bytes> spirv_images_in(std::string_view file) {
  std::vector<Bytes> images;
  for (auto at = file.find(kBundleMagic); at != std::string_view::npos; at = file.find(kBundleMagic, at + 1)) {
    const Result<FatBinary> bundle = parse_fat_binary({0, as_bytes(file.substr(at))});
    if (!bundle) continue;  // the magic is also in the names of sections
    for (const Image& image : bundle->images) {
      if (image.target.architecture == Architecture::spirv) images.push_back(image.stored);
    }
  }
  return images;
}

}  // namespace hfb::test
