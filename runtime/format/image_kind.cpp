#include "runtime/format/image_kind.h"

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

}  // namespace hfb
