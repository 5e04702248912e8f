#include "runtime/format/bundle/openmp_container.h"

#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/host/elf_file.h"
#include "runtime/format/spirv/ocloc_image.h"

namespace hfb {
namespace {

constexpr std::string_view kModuleSectionPrefix = "__openmp_offload_spirv_";

// The header's machine differs from one compiler to the next, so only the sections' names tell such a file. One whose
// tables cannot be read is left for the readers of other ELF files to refuse.
std::vector<ElfSection> module_sections(Bytes file) {
  if (!starts_with(file, kElfMagic) || is_code_object(file)) return {};
  Result<ElfFile> elf = ElfFile::peek(file);
  if (!elf || elf->sections.size() > kMaxBundleEntries) return {};
  std::erase_if(elf->sections, [](const ElfSection& section) {
    return section.header.sh_size == 0 || !section.name.starts_with(kModuleSectionPrefix);
  });
  return std::move(elf->sections);
}

}  // namespace

Result<std::vector<Image>> read_openmp_container(HostRange place) {
  std::vector<Image> images;
  for (const ElfSection& section : module_sections(place.bytes)) {
    HFB_TRY(const Bytes module,
            slice(place.bytes, section.header.sh_offset, section.header.sh_size, "a module of the OpenMP image"));
    const TargetId target{is_ocloc_image(module) ? Architecture::intel_gpu : Architecture::spirv};
    images.push_back(plain_image({place.address + section.header.sh_offset, module}, OffloadKind::openmp, target));
  }
  return images;
}

}  // namespace hfb
