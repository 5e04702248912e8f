#include "runtime/store/image_set.h"

#include "runtime/base/os/address_space.h"
#include "runtime/format/bundle/container.h"
#include "runtime/store/kpack_search.h"

namespace hfb {
namespace {

ImageSet outlined_set(std::vector<OutlinedImage> outlined, HomeFolders home) {
  ImageSet set{.lifetime = Lifetime::file, .is_embedded = false};
  for (const OutlinedImage& image : outlined) set.images.push_back({image.id, parse_entry_id(image.id), 0, image.size});
  set.fetch = [outlined = std::move(outlined), home = std::move(home)](std::size_t index) {
    return fetch_outlined(outlined[index], home);
  };
  return set;
}

}  // namespace

Result<ImageSet> open_images(Bytes bytes, Lifetime lifetime, const std::filesystem::path& file) {
  HFB_TRY(auto outlined, read_pack_reference(bytes));
  if (outlined)
    return outlined_set(*std::move(outlined), file.empty() ? home_of_address(bytes.data()) : home_of_file(file));
  HFB_TRY(Container container, Container::open(bytes));
  ImageSet set{.images = container.images(), .lifetime = lifetime};
  // An inflated image lies in one of the cache's files.
  if (lifetime == Lifetime::lasting && container.compression() != Compression::none) set.lifetime = Lifetime::file;
  set.fetch = [container = std::move(container), lifetime](std::size_t index) {
    return fetch_image(container.stored(container.images()[index]), lifetime);
  };
  return set;
}

Result<ImageSet> open_kpack_images(const hfb_wrapper& wrapper, std::span<const TargetId> targets) {
  HFB_TRY(const KpackReference reference,
          read_kpack_reference(readable_from(wrapper.binary), address_of(wrapper.reserved)));
  HFB_TRY(std::vector<KpackImage> found, find_kpack_images(reference, home_of_address(wrapper.binary), targets));
  ImageSet set{.lifetime = Lifetime::file, .is_embedded = false};
  for (const KpackImage& each : found) set.images.push_back(each.image.entry);
  set.fetch = [found = std::move(found)](std::size_t index) -> Result<ImageBytes> {
    const auto& [image, archive, mapping] = found[index];
    Result<ImageBytes> code = fetch_image(image.as_stored(), Lifetime::lasting);
    if (!code) return fail(code.error().code, printable(archive.string()), ": ", code.error().message);
    if (!code->owner) code->owner = mapping;
    return code;
  };
  return set;
}

}  // namespace hfb
