#include "runtime/format/bundle/container.h"

#include "runtime/format/amdgpu/code_object.h"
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

}  // namespace

Container::Container(Bytes bytes, std::optional<CompressedBundle> compressed, std::vector<Image> images)
    : bytes_(bytes), compressed_(compressed), images_(std::move(images)) {
  std::erase_if(images_, [](const Image& image) { return image.size == 0; });
}

Result<Container> Container::open(Bytes bytes) {
  if (starts_with(bytes, kBundleMagic)) {
    MemoryStream stream(bytes);
    HFB_TRY(auto images, parse_bundle(stream, bytes.size()));
    return Container(bytes, std::nullopt, std::move(images));
  }
  if (starts_with(bytes, kCompressedBundleMagic)) {
    HFB_TRY(const CompressedBundle compressed, parse_compressed_bundle(bytes));
    HFB_TRY(const auto stream, Inflater::open(compressed.method, compressed.payload));
    HFB_TRY(auto images, parse_bundle(*stream, compressed.seal.inflated_size));
    return Container(bytes, compressed, std::move(images));
  }
  if (is_code_object(bytes)) {
    HFB_TRY(const CodeObjectHeader header, parse_code_object_header(bytes));
    return Container(bytes, std::nullopt, {Image{"", header.target, 0, header.size}});
  }
  if (is_spirv(bytes)) {
    HFB_TRY(const std::uint64_t size, measure_spirv(bytes));
    return Container(bytes, std::nullopt, {Image{"", {Architecture::spirv}, 0, size}});
  }
  if (is_ocloc_image(bytes)) {
    HFB_TRY(const OclocImage image, parse_ocloc_image(bytes));
    return Container(bytes, std::nullopt, {Image{"", {Architecture::intel_gpu}, 0, image.size}});
  }
  return unrecognised(bytes);
}

StoredImage Container::stored(const Image& image) const {
  if (!compressed_) return {in_place(image), Compression::none, 0, image.size};
  Bytes payload = compressed_->payload;
  // Version 1 does not say where it ends, and neither method makes data much larger.
  constexpr std::uint64_t kSlack = 1024;
  if (compressed_->version == 1)
    payload = payload.first(std::min(payload.size(), 2 * compressed_->seal.inflated_size + kSlack));
  return {payload, compressed_->method, image.offset, image.size, compressed_->seal};
}

}  // namespace hfb
