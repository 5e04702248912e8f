#include "runtime/format/spirv/ocloc_image.h"

#include <algorithm>

#include "runtime/format/host/elf_layout.h"

namespace hfb {
namespace {

constexpr std::uint16_t kTypeOpenClExecutable = 0xff04;
constexpr std::uint16_t kTypeZebinExecutable = 0xff12;
constexpr std::uint16_t kMachineIntelGraphics = 205;
constexpr std::uint32_t kSectionSpirv = 0xff000009;

Result<OclocImage> read_ocloc_sections(Bytes bytes) {
  HFB_TRY(const auto header, read_at<ElfHeader>(bytes, 0, "the native image's ELF header"));
  HFB_TRY(const std::vector<SectionHeader> sections, read_section_headers(bytes, header));
  OclocImage image{std::max<std::uint64_t>(sizeof header, header.section_table + std::span(sections).size_bytes())};
  for (const SectionHeader& section : sections) {
    if (section.type == kSectionWithoutBytes) continue;
    HFB_TRY(const Bytes content, slice(bytes, section.offset, section.size, "a section of the native image"));
    image.size = std::max(image.size, section.offset + section.size);
    if (section.type == kSectionSpirv) image.spirv = content;
  }
  return image;
}

}  // namespace

bool is_ocloc_image(Bytes bytes) {
  if (!starts_with(bytes, kElfMagic)) return false;
  const auto header = read_at<ElfHeader>(bytes, 0, "the ELF header");
  return header && (header->type == kTypeOpenClExecutable || header->type == kTypeZebinExecutable ||
                    header->machine == kMachineIntelGraphics);
}

Result<OclocImage> parse_ocloc_image(Bytes bytes) {
  if (!is_ocloc_image(bytes)) return fail(Errc::damaged, "not an image from ocloc");
  return read_ocloc_sections(bytes);
}

Bytes embedded_spirv(Bytes file) {
  if (!starts_with(file, kElfMagic)) return {};
  const Result<OclocImage> image = read_ocloc_sections(file);
  return image ? image->spirv : Bytes();
}

}  // namespace hfb
