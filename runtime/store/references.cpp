#include "runtime/store/references.h"

#include <algorithm>
#include <array>

#include "runtime/base/os/mapped_file.h"
#include "runtime/format/bundle/descriptors.h"
#include "runtime/store/fetch.h"

namespace hfb {
namespace {

using Mappings = std::map<std::filesystem::path, std::shared_ptr<const MappedFile>>;

void follow_kpack(FatBinary& binary, const HomeFolders& home, std::span<const TargetId> targets) {
  Result<std::vector<Image>> found = find_kpack_images(*binary.kpack_reference, home, targets);
  binary.problem = found ? std::nullopt : std::optional(found.error());
  if (found) binary.images = *std::move(found);
}

// Whoever fetches an image that stays absent is told why.
void locate(Image& image, Mappings& mappings) {
  std::ignore = search_for_pack(image, [&](const std::filesystem::path& path) -> Status {
    auto& mapping = mappings[path];
    if (!mapping) {
      HFB_TRY(mapping, MappedFile::open(path));
    }
    HFB_TRY(const Image packed, find_in_pack(mapping->bytes(), image));
    image.stored = packed.stored;
    image.compression = packed.compression;
    image.offset = packed.offset;
    image.seal = packed.seal;
    image.page_aligned = packed.page_aligned;
    image.side_file = SideFile{path.string(), offset_in(mapping->bytes(), packed.stored), mapping};
    return {};
  });
}

// Enough of an image to tell any container by.
using Start = std::array<std::byte, kBundleMagic.size()>;

Result<Start> start_of(const Image& image) {
  if (!image.is_compressed()) return read_at<Start>(image.stored, 0, "a magic");
  HFB_TRY(const auto stream, Inflater::open(image.compression, image.stored));
  return stream->read_value<Start>("a magic");
}

// An OpenMP or SYCL descriptor may have pointed at a container, which was outlined whole. Returns whether it did.
bool unwrap(const Image& image, std::vector<Image>& out) {
  if (!image.side_file || image.kind == OffloadKind::hip) return false;
  const Result<Start> start = start_of(image);
  if (!start || !may_wrap_images(*start, image.kind, image.target)) return false;

  Image located = image;
  located.pack.clear();  // the parts are listed as lying in this pack, so no other may stand in for it
  const Result<ImageBytes> whole = ImageFetcher().fetch(located);
  if (!whole) return false;
  FatBinary inner = read_described_image({0, whole->bytes}, image.kind, image.target);
  if (inner.problem) return false;
  for (Image& part : inner.images) {
    const std::uint64_t offset = image.is_compressed() ? 0 : offset_in(whole->bytes, part.stored);
    part.side_file = SideFile{image.side_file->path, image.side_file->offset + offset, whole->owner};
    out.push_back(std::move(part));
  }
  return true;
}

}  // namespace

void follow_references(std::span<FatBinary> binaries, const HomeFolders& home) {
  Mappings mappings;
  for (FatBinary& binary : binaries) {
    if (binary.kpack_reference) follow_kpack(binary, home, {});
    if (std::ranges::none_of(binary.images, &Image::is_absent)) continue;
    for (Image& image : std::exchange(binary.images, {})) {
      const bool is_outlined = image.is_absent();
      if (is_outlined) {
        image.home = home;
        locate(image, mappings);
      }
      if (!is_outlined || !unwrap(image, binary.images)) binary.images.push_back(std::move(image));
    }
  }
}

FatBinary prepare_for_device(FatBinary binary, std::span<const TargetId> targets, const std::filesystem::path& file) {
  // Finding the binary's folder is slow, and most have no use for it.
  if (binary.kpack_reference || std::ranges::any_of(binary.images, &Image::is_absent)) {
    const HomeFolders home = file.empty() ? home_of_address(binary.bytes.data()) : home_of_file(file);
    for (Image& image : binary.images) image.home = home;
    if (binary.kpack_reference) follow_kpack(binary, home, targets);
  }
  for (Image& image : binary.images) image.kind = OffloadKind::hip;
  return binary;
}

}  // namespace hfb
