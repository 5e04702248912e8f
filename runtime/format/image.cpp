#include "runtime/format/image.h"

#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/host/archive.h"
#include "runtime/format/host/elf_file.h"
#include "runtime/format/spirv/image.h"
#include "runtime/format/spirv/ocloc_image.h"

namespace hfb {

const char* to_string(OffloadKind kind) {
  switch (kind) {
    case OffloadKind::hip: return "hip";
    case OffloadKind::openmp: return "openmp";
    case OffloadKind::sycl: return "sycl";
    case OffloadKind::cuda: return "cuda";
    case OffloadKind::unknown: break;
  }
  return "unknown";
}

const char* to_string(ImageFormat format) {
  switch (format) {
    case ImageFormat::code_object: return "code-object";
    case ImageFormat::spirv: return "spirv";
    case ImageFormat::intel_native: return "intel-native";
    case ImageFormat::intel_archive: return "intel-archive";
    case ImageFormat::bitcode: return "bitcode";
    case ImageFormat::elf: return "elf";
    case ImageFormat::unknown: break;
  }
  return "unknown";
}

OffloadKind parse_offload_kind(std::string_view id) {
  const std::string_view kind = id.substr(0, id.find('-'));
  if (kind == "hipv4" || kind == "hcc") return OffloadKind::hip;
  for (const OffloadKind known : {OffloadKind::hip, OffloadKind::openmp, OffloadKind::sycl, OffloadKind::cuda}) {
    if (kind == to_string(known)) return known;
  }
  return OffloadKind::unknown;
}

ImageFormat detect_format(Bytes image) {
  if (is_code_object(image)) return ImageFormat::code_object;
  if (is_spirv(image)) return ImageFormat::spirv;
  if (is_ocloc_image(image)) return ImageFormat::intel_native;
  if (starts_with(image, kArchiveMagic)) return ImageFormat::intel_archive;
  if (starts_with(image, kBitcodeMagic)) return ImageFormat::bitcode;
  return starts_with(image, kElfMagic) ? ImageFormat::elf : ImageFormat::unknown;
}

bool is_linker_input(Bytes image) {
  const ImageFormat format = detect_format(image);
  if (format != ImageFormat::code_object && format != ImageFormat::elf) return format == ImageFormat::bitcode;
  const auto header = read_elf_header(image);
  return header && header->is_relocatable();
}

ImageFormat Image::format() const {
  // Looking costs a page fault for each image, which would be most of the time that a large library takes to list.
  if (!is_compressed() && !is_absent() && !id.starts_with("hipv4-amdgcn-")) return detect_format(stored);
  switch (target.architecture) {
    case Architecture::amdgcn: return ImageFormat::code_object;
    case Architecture::amd_spirv:
    case Architecture::spirv: return ImageFormat::spirv;
    case Architecture::intel_gpu: return ImageFormat::intel_native;
    case Architecture::host:
    case Architecture::unknown: break;
  }
  return ImageFormat::unknown;
}

Status Image::stream(const Take& take) const {
  if (!is_compressed()) return take(stored);
  HFB_TRY(const auto inflater, Inflater::open(compression, stored, seal.value_or(Seal{size})));
  HFB_CHECK(stream_from(*inflater, 0, take));
  return inflater->finish();
}

Status Image::stream_from(Inflater& inflater, std::uint64_t position, const Take& take) const {
  HFB_CHECK(inflater.skip(offset - position, "the start of the image"));
  constexpr std::uint64_t kPieceSize = std::uint64_t{256} << 10;
  std::vector<std::byte> buffer(std::min(size, kPieceSize));
  for (std::uint64_t done = 0; done < size; done += buffer.size()) {
    const MutableBytes piece = std::span(buffer).first(std::min<std::uint64_t>(buffer.size(), size - done));
    HFB_CHECK(inflater.read(piece, "the end of the image"));
    HFB_CHECK(take(piece));
  }
  return {};
}

}  // namespace hfb
