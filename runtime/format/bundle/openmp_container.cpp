#include "runtime/format/bundle/openmp_container.h"

#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/host/elf_layout.h"
#include "runtime/format/spirv/ocloc_image.h"

namespace hfb {
namespace {

constexpr std::string_view kModuleSectionPrefix = "__openmp_offload_spirv_";

// The header's machine differs from one compiler to the next, so only the sections' names tell such a file. One whose
// tables cannot be read is left for the readers of other ELF files to refuse.
std::vector<SectionHeader> module_sections(Bytes file) {
  if (!starts_with(file, kElfMagic) || is_code_object(file)) return {};
  const auto header = read_at<ElfHeader>(file, 0, "the ELF header");
  if (!header || header->section_count > kMaxBundleEntries || header->names_section >= header->section_count) return {};
  Result<std::vector<SectionHeader>> sections = read_section_headers(file, *header);
  if (!sections) return {};
  const SectionHeader& table = (*sections)[header->names_section];
  const Result<Bytes> names = slice(file, table.offset, table.size, "the sections' names");
  if (!names) return {};
  std::erase_if(*sections, [&](const SectionHeader& section) {
    return section.size == 0 || section.name >= names->size() ||
           !starts_with(names->subspan(section.name), kModuleSectionPrefix);
  });
  return *std::move(sections);
}

}  // namespace

Result<std::vector<DeviceImage>> read_openmp_container(HostRange place) {
  std::vector<DeviceImage> images;
  for (const SectionHeader& section : module_sections(place.bytes)) {
    HFB_TRY(const Bytes module, slice(place.bytes, section.offset, section.size, "a module of the OpenMP image"));
    const TargetId target{is_ocloc_image(module) ? Architecture::intel_gpu : Architecture::spirv};
    images.push_back(plain_image({place.address + section.offset, module}, OffloadKind::openmp, target));
  }
  return images;
}

}  // namespace hfb
