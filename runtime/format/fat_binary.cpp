#include "runtime/format/fat_binary.h"

#include <algorithm>

#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/bundle/container.h"
#include "runtime/format/spirv/image.h"

namespace hfb {
namespace {

// Version 1 states no size, so only inflating it tells where it ends. That matters only if a bundle may follow.
Result<std::uint64_t> measure_compressed(Bytes bytes, const CompressedBundle& bundle) {
  const auto end = static_cast<std::uint64_t>(bundle.payload.data() + bundle.payload.size() - bytes.data());
  const std::string_view rest = as_text(bundle.payload);
  if (bundle.version > 1 || (rest.find(kCompressedBundleMagic) == rest.npos && rest.find(kBundleMagic) == rest.npos)) {
    return end;
  }
  HFB_TRY(const auto stream, Inflater::open(bundle.method, bundle.payload));
  HFB_CHECK(stream->finish());
  return end - stream->unread();
}

OffloadKind kind_of(const Image& image) {
  return image.id.empty() ? OffloadKind::unknown : parse_offload_kind(image.id);
}

Result<FatBinary> read_compressed(Bytes bytes, const Container& container) {
  HFB_TRY(const CompressedBundle bundle, parse_compressed_bundle(bytes));
  HFB_TRY(const std::uint64_t size, measure_compressed(bytes, bundle));
  FatBinary binary{Packaging::bundle, bytes.first(size)};
  const Bytes payload(bundle.payload.data(), bytes.data() + size);
  for (const Image& image : container.images()) {
    binary.images.push_back(
        {.entry = image, .kind = kind_of(image), .stored = payload, .compression = bundle.method, .seal = bundle.seal});
  }
  return binary;
}

Result<std::uint64_t> measure_table(Bytes bundle) {
  MemoryStream stream(bundle);
  HFB_TRY(const std::vector<Image> entries, parse_bundle(stream, bundle.size()));
  std::uint64_t size = kBundleMagic.size() + sizeof(std::uint64_t);
  for (const Image& entry : entries) size += 3 * sizeof(std::uint64_t) + entry.id.size();
  return size;
}

DeviceImage unfollowed(OutlinedImage outlined, Bytes reference) {
  DeviceImage image{
      {outlined.id, parse_entry_id(outlined.id), 0, outlined.size}, parse_offload_kind(outlined.id), reference};
  image.absence = fail(Errc::file, "it is in the pack ", printable(outlined.pack));
  image.outlined = std::move(outlined);
  return image;
}

Result<FatBinary> read_plain(HostRange place, const Container& container) {
  FatBinary binary{is_bundle(place.bytes) ? Packaging::bundle : Packaging::bare};
  std::uint64_t size = 0;
  if (binary.packaging == Packaging::bundle) {
    HFB_TRY(size, measure_table(place.bytes));
  }
  for (const Image& image : container.images()) {
    size = std::max(size, image.offset + image.size);
    binary.images.push_back({{image.id, image.target, 0, image.size},
                             kind_of(image),
                             container.in_place(image),
                             Compression::none,
                             (place.address + image.offset) % kImageAlignment == 0});
  }
  binary.bytes = place.bytes.first(size);
  HFB_TRY(auto outlined, read_pack_reference(place.bytes));
  if (outlined) {
    binary.images.clear();
    for (OutlinedImage& image : *outlined) binary.images.push_back(unfollowed(std::move(image), binary.bytes));
  }
  return binary;
}

Result<FatBinary> try_container(HostRange place) {
  HFB_TRY(const Container container, Container::open(place.bytes));
  HFB_TRY(FatBinary binary, container.compression() == Compression::none ? read_plain(place, container)
                                                                         : read_compressed(place.bytes, container));
  // A bundle that holds a host object too is an intermediate file of the compiler's.
  const auto is_host = [](const DeviceImage& image) { return image.entry.target.architecture == Architecture::host; };
  if (std::erase_if(binary.images, is_host) > 0) {
    for (DeviceImage& image : binary.images) image.awaits_linking = is_linker_input(image.stored);
  }
  return binary;
}

}  // namespace

StoredImage DeviceImage::as_stored() const {
  StoredImage image{stored, compression, entry.offset, entry.size};
  if (seal) image.seal = *seal;
  return image;
}

ImageFormat DeviceImage::format() const {
  // Looking costs a page fault for each image, which would be most of the time that a large library takes to list.
  if (!is_compressed() && !absence && !entry.id.starts_with("hipv4-amdgcn-")) return detect_format(stored);
  switch (entry.target.architecture) {
    case Architecture::amdgcn: return ImageFormat::code_object;
    case Architecture::amd_spirv:
    case Architecture::spirv: return ImageFormat::spirv;
    case Architecture::intel_gpu: return ImageFormat::intel_native;
    case Architecture::host:
    case Architecture::unknown: break;
  }
  return ImageFormat::unknown;
}

DeviceImage plain_image(HostRange place, OffloadKind kind, TargetId target, std::string id) {
  if (target.architecture == Architecture::unknown) {
    if (const auto header = parse_code_object_header(place.bytes)) target = header->target;
    if (is_spirv(place.bytes)) target = {Architecture::spirv};
  }
  return {{std::move(id), std::move(target), 0, place.bytes.size()},
          kind,
          place.bytes,
          Compression::none,
          place.address % kImageAlignment == 0};
}

FatBinary unreadable(Packaging packaging, Bytes bytes, Error problem) {
  return {.packaging = packaging, .bytes = bytes, .problem = std::move(problem)};
}

FatBinary read_container(HostRange place) {
  Result<FatBinary> binary = try_container(place);
  if (binary) return *std::move(binary);
  return unreadable(is_bundle(place.bytes) ? Packaging::bundle : Packaging::bare, place.bytes, binary.error());
}

std::vector<FatBinary> read_bundles(HostRange section) {
  std::vector<FatBinary> binaries;
  for (std::uint64_t at = 0; (at = skip_padding(section.bytes, at)) < section.bytes.size();) {
    binaries.push_back(read_container(section.from(at)));
    at += binaries.back().bytes.size();
  }
  return binaries;
}

bool is_bundle(Bytes bytes) { return starts_with(bytes, kBundleMagic) || starts_with(bytes, kCompressedBundleMagic); }

std::uint64_t skip_padding(Bytes bytes, std::uint64_t offset) {
  return std::min(as_text(bytes).find_first_not_of('\0', offset), bytes.size());
}

}  // namespace hfb
