#include "tools/list/json.h"

#include "runtime/format/image_symbols.h"
#include "runtime/store/fetch.h"
#include "tools/list/sizes.h"
#include "tools/support/json.h"

namespace hfb::tool {
namespace {

Json number_or_null(std::optional<std::uint32_t> value) { return value ? Json(*value) : Json(); }

Result<Json> describe_kernels(const ImageBytes& code) {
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

Result<Json> describe_sizes(SizeCensus& census, const Image& image, const ImageBytes& code) {
  HFB_TRY(const ImageSizes sizes, census.add(image, code.bytes));
  return Json{{"code", sizes.code},
              {"data", sizes.data},
              {"debug", sizes.debug},
              {"metadata", sizes.metadata},
              {"tables", sizes.tables}};
}

Json describe_largest(const SizeCensus& census) {
  Json rows = Json::array();
  for (const KernelSize& kernel : census.largest_kernels()) {
    rows.push_back({{"symbol", kernel.symbol},
                    {"name", demangle(kernel.symbol)},
                    {"code", kernel.code},
                    {"images", kernel.images}});
  }
  return rows;
}

}  // namespace

JsonListing::JsonListing(bool with_kernels, bool with_sizes)
    : with_kernels_(with_kernels), with_sizes_(with_sizes), files_(std::make_unique<Json>(Json::array())) {}
JsonListing::~JsonListing() = default;

bool JsonListing::add(const OpenedFile& file) {
  const Inventory& inventory = file.inventory;
  bool is_sound = true;
  ImageFetcher fetcher;
  SizeCensus census;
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
      if (!with_kernels_ && !with_sizes_) continue;
      const Result<ImageBytes> code = fetcher.fetch(image);
      const auto put = [&](const char* field, const Result<Json>& value) {
        images.back()[field] = value ? *value : Json();
        if (!value && value.error().code == Errc::damaged) is_sound = file.report_damage(binary, value.error());
      };
      if (with_kernels_) put("kernels", code ? describe_kernels(*code) : code.error());
      if (with_sizes_) put("sizes", code ? describe_sizes(census, image, *code) : code.error());
    }
  }
  files_->push_back({{"path", file.path.string()}, {"images", std::move(images)}});
  if (with_sizes_) files_->back()["largest_kernels"] = describe_largest(census);
  return is_sound;
}

std::string JsonListing::text() const { return json_text({{"files", *files_}}); }

}  // namespace hfb::tool
