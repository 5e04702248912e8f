#include "runtime/format/amdgpu/code_object_symbols.h"

#include <algorithm>

#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/amdgpu/code_object_metadata.h"
#include "runtime/format/host/elf_file.h"

namespace hfb {
namespace {

Result<Bytes> first_value(Bytes image, Elf* elf, const GElf_Sym& symbol) {
  GElf_Shdr home;
  if (!gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &home)) return fail(Errc::damaged, "a variable has no section");
  if (home.sh_type == SHT_NOBITS) return Bytes();
  return slice(image, home.sh_offset + (symbol.st_value - home.sh_addr), symbol.st_size, "a variable");
}

}  // namespace

Result<std::vector<KernelSummary>> code_object_kernels(Bytes image) {
  HFB_TRY(const CodeObjectHeader header, parse_code_object_header(image));
  if (header.version < 3) return fail(Errc::unsupported, "kernels cannot be read from code object v", header.version);
  HFB_TRY(const CodeObjectMetadata metadata, parse_code_object_metadata(image));
  std::vector<KernelSummary> kernels;
  for (const KernelMetadata& kernel : metadata.kernels) {
    std::uint32_t size = 0;
    for (const ArgumentMetadata& argument : kernel.arguments) {
      if (!argument.is_hidden()) size = std::max(size, argument.offset + argument.size);
    }
    kernels.push_back({std::string(kernel.name), size, kernel.scalar_registers, kernel.vector_registers,
                       kernel.group_size, kernel.private_size, kernel.role == KernelRole::normal});
  }
  return kernels;
}

Result<std::vector<VariableSummary>> code_object_variables(Bytes image) {
  HFB_TRY(const ElfFile file, ElfFile::open(image));
  Elf* elf = file.handle();
  std::vector<VariableSummary> variables;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section));) {
    GElf_Shdr table;
    if (!gelf_getshdr(section, &table) || table.sh_type != SHT_DYNSYM) continue;
    Elf_Data* symbols = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(symbols, index, &symbol); ++index) {
      const char* name = elf_strptr(elf, table.sh_link, symbol.st_name);
      if (!name || GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_shndx == SHN_UNDEF) continue;
      // Kernel descriptors and the compiler's mark of a translation unit are objects too.
      if (std::string_view(name).ends_with(".kd") || std::string_view(name).starts_with("__hip_cuid_")) continue;
      HFB_TRY(const Bytes value, first_value(image, elf, symbol));
      variables.push_back({name, symbol.st_size, value, GELF_ST_BIND(symbol.st_info) == STB_WEAK});
    }
  }
  return variables;
}

}  // namespace hfb
