#include "runtime/store/follow_references.h"

#include <array>
#include <map>

#include "runtime/format/bundle/descriptors.h"
#include "runtime/format/image_reader.h"
#include "runtime/store/kpack_search.h"

namespace hfb {
namespace {

namespace fs = std::filesystem;

// Enough of an image to tell any container by.
using Start = std::array<std::byte, kBundleMagic.size()>;

Result<Start> start_of(const DeviceImage& image) {
  if (!image.is_compressed()) return read_at<Start>(image.stored, 0, "a magic");
  HFB_TRY(const auto stream, Inflater::open(image.compression, image.stored));
  return stream->read_value<Start>("a magic");
}

class Follower {
 public:
  explicit Follower(const HomeFolders& home) : home_(home) {}

  void follow(FatBinary& binary) {
    if (binary.kpack_reference) return follow_kpack(binary);
    std::vector<DeviceImage> images;
    for (DeviceImage& image : binary.images) {
      const bool is_elsewhere = image.outlined && image.absence;
      if (is_elsewhere) locate(image);
      if (!is_elsewhere || !unwrap(image, images)) images.push_back(std::move(image));
    }
    binary.images = std::move(images);
  }

 private:
  void follow_kpack(FatBinary& binary) const {
    Result<std::vector<KpackImage>> found = find_kpack_images(*binary.kpack_reference, home_, {});
    binary.problem = found ? std::nullopt : std::optional(found.error());
    if (!found) return;
    for (KpackImage& each : *found) {
      const auto offset = static_cast<std::uint64_t>(each.image.stored.data() - each.mapping->bytes().data());
      each.image.side_file = SideFile{each.archive.string(), offset, each.mapping};
      binary.images.push_back(std::move(each.image));
    }
  }

  void locate(DeviceImage& image) {
    const Status found = search_for_pack(*image.outlined, home_, [&](const fs::path& path) -> Status {
      auto& mapping = mappings_[path];
      if (!mapping) {
        HFB_TRY(mapping, MappedFile::open(path));
      }
      HFB_TRY(const PackedImage packed, find_in_pack(mapping->bytes(), *image.outlined));
      image.stored = packed.stored;
      image.compression = packed.compression;
      image.page_aligned = !image.is_compressed();
      image.side_file = SideFile{path.string(), packed.offset, mapping};
      return {};
    });
    image.absence = found ? std::nullopt : std::optional(found.error());
  }

  // An OpenMP or SYCL descriptor may have pointed at a container, which was outlined whole. Returns whether it did.
  static bool unwrap(const DeviceImage& image, std::vector<DeviceImage>& out) {
    if (image.absence || image.kind == OffloadKind::hip) return false;
    const Result<Start> start = start_of(image);
    if (!start || !may_wrap_images(*start, image.kind, image.entry.target)) return false;

    const auto reader = std::make_shared<ImageReader>();
    const Result<Bytes> whole = reader->read(image);
    if (!whole) return false;
    FatBinary inner = read_described_image({0, *whole}, image.kind, image.entry.target);
    if (inner.problem) return false;
    for (DeviceImage& part : inner.images) {
      part.side_file = image.side_file;
      if (image.is_compressed()) {
        part.side_file->owner = reader;
      } else {
        part.side_file->offset += static_cast<std::uint64_t>(part.stored.data() - whole->data());
      }
      out.push_back(std::move(part));
    }
    return true;
  }

  const HomeFolders& home_;
  std::map<fs::path, std::shared_ptr<const MappedFile>> mappings_;
};

}  // namespace

void follow_references(std::span<FatBinary> binaries, const HomeFolders& home) {
  Follower follower(home);
  for (FatBinary& binary : binaries) follower.follow(binary);
}

}  // namespace hfb
