#include "runtime/format/spirv/ocloc_image.h"

#include "runtime/format/host/elf_file.h"

namespace hfb {
namespace {

constexpr std::uint16_t kTypeOpenClExecutable = 0xff04;
constexpr std::uint16_t kTypeZebinExecutable = 0xff12;
constexpr std::uint16_t kMachineIntelGraphics = 205;
constexpr std::uint32_t kSectionSpirv = 0xff000009;

Result<OclocImage> read_ocloc_sections(Bytes bytes) {
  HFB_TRY(const ElfFile elf, ElfFile::read_image(bytes, "the native image"));
  OclocImage image{elf.size()};
  for (const ElfSection& section : elf.sections) {
    if (section.header.sh_type == kSectionSpirv) image.spirv = section.bytes;
  }
  return image;
}

}  // namespace

bool is_ocloc_image(Bytes bytes) {
  if (!starts_with(bytes, kElfMagic)) return false;
  const auto header = read_elf_header(bytes);
  return header && (header->e_type == kTypeOpenClExecutable || header->e_type == kTypeZebinExecutable ||
                    header->e_machine == kMachineIntelGraphics);
}

Result<OclocImage> parse_ocloc_image(Bytes bytes) {
  if (!is_ocloc_image(bytes)) return fail(Errc::damaged, "not an image from ocloc");
  return read_ocloc_sections(bytes);
}

Bytes embedded_spirv(Bytes file) {
  const Result<OclocImage> image = read_ocloc_sections(file);
  return image ? image->spirv : Bytes();
}

}  // namespace hfb
