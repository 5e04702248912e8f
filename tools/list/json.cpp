#include "tools/list/json.h"

#include <nlohmann/json.hpp>

#include "runtime/format/image_symbols.h"
#include "runtime/store/fetch.h"
#include "tools/support/terminal.h"

namespace hfb::tool {
namespace {

using Json = nlohmann::ordered_json;

Json number_or_null(std::optional<std::uint32_t> value) { return value ? Json(*value) : Json(); }

Result<Json> describe_kernels(ImageFetcher& fetcher, const Image& image) {
  HFB_TRY(const ImageBytes code, fetcher.fetch(image));
  HFB_TRY(const std::vector<KernelSummary> kernels, read_kernels(code.bytes));
  Json rows = Json::array();
  for (const KernelSummary& kernel : kernels) {
    rows.push_back({{"symbol", kernel.name},
                    {"name", demangle(kernel.name)},
                    {"argument_size", kernel.argument_size},
                    {"sgprs", number_or_null(kernel.scalar_registers)},
                    {"vgprs", number_or_null(kernel.vector_registers)},
                    {"lds", number_or_null(kernel.shared_size)},
                    {"scratch", number_or_null(kernel.scratch_size)}});
  }
  return rows;
}

}  // namespace

JsonListing::JsonListing(bool with_kernels)
    : with_kernels_(with_kernels), files_(std::make_unique<Json>(Json::array())) {}
JsonListing::~JsonListing() = default;

bool JsonListing::add(const OpenedFile& file) {
  const Inventory& inventory = file.inventory;
  bool is_sound = true;
  ImageFetcher fetcher;
  Json images = Json::array();
  for (const FatBinary& binary : inventory.fat_binaries) {
    for (const Image& image : binary.images) {
      images.push_back({{"bundle", &binary - inventory.fat_binaries.data()},
                        {"kind", to_string(image.kind)},
                        {"target", to_string(image.target)},
                        {"format", to_string(image.format())},
                        {"offset", inventory.offset_of(image)},
                        {"size", image.size},
                        {"compressed", image.is_compressed()},
                        {"page_aligned", image.page_aligned}});
      if (image.is_elsewhere()) {
        images.back()["pack"] = image.side_file ? image.side_file->path : image.pack;
        images.back()["pack_found"] = !image.is_absent();
      }
      if (!with_kernels_) continue;
      const Result<Json> kernels = describe_kernels(fetcher, image);
      images.back()["kernels"] = kernels ? *kernels : Json();
      if (kernels || kernels.error().code != Errc::damaged) continue;
      print_error(
          concat(shown(file.path), ": ", file.name_of(binary), " has a damaged image: ", kernels.error().message));
      is_sound = false;
    }
  }
  files_->push_back({{"path", file.path.string()}, {"images", std::move(images)}});
  return is_sound;
}

std::string JsonListing::text() const {
  return Json{{"files", *files_}}.dump(2, ' ', true, Json::error_handler_t::replace);
}

}  // namespace hfb::tool
