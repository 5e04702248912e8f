#include "runtime/store/packs.h"

#include <algorithm>

#include "runtime/base/os/mapped_file.h"
#include "runtime/base/os/paths.h"
#include "runtime/base/settings.h"

namespace hfb {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> places_of(const OutlinedImage& image, const HomeFolders& home) {
  const fs::path relative = to_path(image.pack);
  std::vector<fs::path> folders = home;
  std::ranges::move(path_list_setting("HIP_FATBIN_PACK_PATH"), std::back_inserter(folders));
  std::vector<fs::path> places;
  for (const fs::path& folder : folders) {
    add_once(places, folder / relative);
    add_once(places, folder / relative.filename());
  }
  return places;
}

Result<ImageBytes> fetch_from(const fs::path& path, const OutlinedImage& image) {
  // Only the image stays mapped, since each of a library's fat binaries comes here for the same large pack.
  HFB_TRY(const auto whole, MappedFile::open(path));
  HFB_TRY(const PackedImage packed, find_in_pack(whole->bytes(), image));
  HFB_TRY(const auto part, MappedFile::open(path, FileRange{packed.offset, packed.stored.size()}));
  HFB_TRY(ImageBytes code, fetch_image({part->bytes(), packed.compression, 0, packed.size}, Lifetime::lasting));
  if (!code.owner) code = {code.bytes, part, std::nullopt, true};
  if ((code.hash ? *code.hash : hash_of(code.bytes)) != image.hash) return hash_mismatch();
  return code;
}

}  // namespace

Status search_for_pack(const OutlinedImage& image, const HomeFolders& home, const FileSearch::Use& use) {
  FileSearch search;
  for (const fs::path& path : places_of(image, home)) {
    const Status used = search.try_at(path, use);
    if (used || used.error().code == Errc::out_of_memory) return used;
  }
  return fail(search.code, "its pack ", printable(image.pack),
              search.code == Errc::file ? " was not found" : " was refused", search.tried,
              "\n    Put the pack that was made with this binary beside it, or its folder on HIP_FATBIN_PACK_PATH.");
}

Result<PackedImage> find_in_pack(Bytes bytes, const OutlinedImage& image) {
  HFB_TRY(const Pack pack, Pack::open(bytes));
  HFB_TRY(const std::optional<PackedImage> packed, pack.find(image.hash));
  if (!packed) return fail(Errc::damaged, "the pack is stale: it lacks the image ", to_string(image.hash));
  if (packed->size != image.size) return fail(Errc::damaged, "the pack is damaged: it gives the image another size");
  return *packed;
}

Result<ImageBytes> fetch_outlined(const OutlinedImage& image, const HomeFolders& home) {
  ImageBytes code;
  HFB_CHECK(search_for_pack(image, home, [&](const fs::path& path) -> Status {
    HFB_TRY(code, fetch_from(path, image));
    return {};
  }));
  return code;
}

}  // namespace hfb
