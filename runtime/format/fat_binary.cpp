#include "runtime/format/fat_binary.h"

#include <algorithm>

#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/pack/pack_reference.h"
#include "runtime/format/spirv/image.h"
#include "runtime/format/spirv/ocloc_image.h"

namespace hfb {
namespace {

Error unrecognised(Bytes bytes) {
  if (bytes.empty()) return fail(Errc::damaged, "there are no readable bytes");
  std::vector<std::string> start;
  for (const std::byte byte : bytes.first(std::min<std::size_t>(bytes.size(), 4))) {
    start.push_back(hex(std::to_integer<unsigned>(byte)));
  }
  return fail(Errc::damaged, "not a bundle, a compressed bundle or a device image (it starts ", join(start, " "), ")");
}

Result<FatBinary> parse_bare(HostRange place) {
  const auto only = [&](TargetId target, std::uint64_t size) {
    const Bytes code = place.bytes.first(size);
    return FatBinary{
        Packaging::bare, code, {plain_image({place.address, code}, OffloadKind::unknown, std::move(target))}};
  };
  if (is_code_object(place.bytes)) {
    HFB_TRY(const CodeObjectHeader header, parse_code_object_header(place.bytes));
    return only(header.target, header.size);
  }
  if (is_spirv(place.bytes)) {
    HFB_TRY(const std::uint64_t size, measure_spirv(place.bytes));
    return only(target_of_spirv(place.bytes), size);
  }
  if (!is_ocloc_image(place.bytes)) return unrecognised(place.bytes);
  HFB_TRY(const OclocImage image, parse_ocloc_image(place.bytes));
  return only({Architecture::intel_gpu}, image.size);
}

}  // namespace

Image plain_image(HostRange place, OffloadKind kind, TargetId target, std::string id) {
  if (target.architecture == Architecture::unknown) {
    if (const auto header = parse_code_object_header(place.bytes)) target = header->target;
    if (is_spirv(place.bytes)) target = target_of_spirv(place.bytes);
  }
  return {.id = std::move(id),
          .target = std::move(target),
          .size = place.bytes.size(),
          .kind = kind,
          .stored = place.bytes,
          .page_aligned = place.address % kImageAlignment == 0};
}

FatBinary unreadable(Packaging packaging, Bytes bytes, Error problem) {
  return {.packaging = packaging, .bytes = bytes, .problem = std::move(problem)};
}

Result<FatBinary> parse_fat_binary(HostRange place) {
  if (!is_bundle(place.bytes)) return parse_bare(place);
  HFB_TRY(Bundle bundle, parse_bundle(place.bytes));
  HFB_TRY(auto outlined, read_pack_reference(bundle));
  if (outlined) return FatBinary{Packaging::bundle, bundle.bytes, *std::move(outlined)};

  // A bundle that holds a host object too is an intermediate file of the compiler's.
  const auto is_host = [](const Image& image) { return image.target.architecture == Architecture::host; };
  const bool is_intermediate = std::erase_if(bundle.images, is_host) > 0;
  for (Image& image : bundle.images) {
    image.page_aligned = !image.is_compressed() && (place.address + image.offset) % kImageAlignment == 0;
    image.awaits_linking = is_intermediate && is_linker_input(image.stored);
  }
  return FatBinary{Packaging::bundle, bundle.bytes, std::move(bundle.images)};
}

FatBinary read_container(HostRange place) {
  Result<FatBinary> binary = parse_fat_binary(place);
  if (binary) return *std::move(binary);
  return unreadable(is_bundle(place.bytes) ? Packaging::bundle : Packaging::bare, place.bytes, binary.error());
}

FatBinary list_container(HostRange place) {
  FatBinary binary = read_container(place);
  if (binary.problem || states_its_size(binary.bytes)) return binary;
  // Finding its end takes as long as inflating it, and matters only if a bundle may follow.
  const std::string_view rest = as_text(binary.bytes).substr(kCompressedBundleMagic.size());
  if (rest.find(kCompressedBundleMagic) == rest.npos && rest.find(kBundleMagic) == rest.npos) return binary;
  const Result<Bytes> extent = exact_extent(binary.bytes);
  if (!extent) return unreadable(Packaging::bundle, place.bytes, extent.error());
  binary.bytes = *extent;
  for (Image& image : binary.images) image.stored = Bytes(image.stored.data(), end_of(*extent));
  return binary;
}

std::vector<FatBinary> read_bundles(HostRange section, const std::map<const std::byte*, std::size_t>& known) {
  std::vector<FatBinary> binaries;
  for (std::uint64_t at = 0; (at = skip_padding(section.bytes, at)) < section.bytes.size();) {
    const auto found = known.find(&section.bytes[at]);
    at += found != known.end() ? found->second : binaries.emplace_back(list_container(section.from(at))).bytes.size();
  }
  return binaries;
}

std::uint64_t skip_padding(Bytes bytes, std::uint64_t offset) {
  return std::min(as_text(bytes).find_first_not_of('\0', offset), bytes.size());
}

}  // namespace hfb
