#include "runtime/format/amdgpu/code_object_symbols.h"

#include <elf.h>

#include <algorithm>
#include <map>

#include "runtime/format/amdgpu/code_object.h"

namespace hfb {
namespace {

Result<Bytes> first_value(Bytes image, const ElfFile& elf, const ElfSymbol& symbol) {
  if (symbol.st_shndx >= elf.sections.size()) return fail(Errc::damaged, "a variable has no section");
  const SectionHeader& home = elf.sections[symbol.st_shndx].header;
  if (home.sh_type == SHT_NOBITS) return Bytes();
  return slice(image, home.sh_offset + (symbol.st_value - home.sh_addr), symbol.st_size, "a variable");
}

constexpr std::string_view kWalker = "amdgcn.device.init";

// The addresses in .init_array, in order, from the addends of the relocations that fill it in.
std::vector<std::uint64_t> read_init_array(const ElfFile& elf) {
  std::map<std::uint64_t, std::uint64_t> by_slot;
  for (const ElfSection& array : elf.sections) {
    if (array.header.sh_type != SHT_INIT_ARRAY) continue;
    for (const ElfSection& table : elf.sections) {
      if (table.header.sh_type != SHT_RELA) continue;
      for (const Elf64_Rela& row : rows_of<Elf64_Rela>(table.bytes)) {
        if (row.r_offset - array.header.sh_addr >= array.header.sh_size) continue;
        by_slot[row.r_offset] = static_cast<std::uint64_t>(row.r_addend);
      }
    }
  }
  std::vector<std::uint64_t> addresses;
  addresses.reserve(by_slot.size());
  for (const auto& [slot, address] : by_slot) addresses.push_back(address);
  return addresses;
}

Result<std::vector<Constructor>> follow_init_array(const ElfFile& elf, const KernelEntry& walker,
                                                   const std::vector<Constructor>& initialisers) {
  HFB_TRY(const std::vector<NamedSymbol> symbols, elf.symbols(SHT_SYMTAB));
  const auto value_of = [&](std::string_view name) {
    const auto found = std::ranges::find(symbols, name, &NamedSymbol::name);
    return found == symbols.end() ? std::nullopt : std::optional(found->st_value);
  };
  const std::vector<std::uint64_t> init_array = read_init_array(elf);
  const auto origin = value_of(walker.descriptor_symbol);
  std::map<std::uint64_t, Constructor> by_entry;
  for (const Constructor& initialiser : initialisers) {
    const auto entry = value_of(initialiser.kernel->name);
    const auto descriptor = value_of(initialiser.kernel->descriptor_symbol);
    if (!origin || !entry || !descriptor) {
      if (init_array.size() == 1) return std::vector<Constructor>{{&walker, &walker}};
      return fail(Errc::unsupported, "the code object has been stripped of the symbols of its initialisers");
    }
    by_entry[*entry] = {initialiser.kernel, &walker, static_cast<std::int64_t>(*descriptor - *origin)};
  }

  // An entry that is no kernel is an ordinary function. Only the walker can call one, and it stops in the first kernel.
  std::vector<Constructor> plan;
  bool walks = false;
  for (const std::uint64_t entry : init_array) {
    if (const auto found = by_entry.find(entry); found != by_entry.end()) {
      plan.push_back(walks && plan.empty() ? Constructor{&walker, &walker} : found->second);
    } else if (plan.empty()) {
      walks = true;
    } else {
      return fail(Errc::unsupported, "a constructor function follows an object's initialiser, and cannot be reached. ",
                  "Give it a lower priority number.");
    }
  }
  if (plan.empty()) plan.push_back({&walker, &walker});
  return plan;
}

}  // namespace

Result<std::vector<KernelSummary>> code_object_kernels(Bytes image) {
  HFB_TRY(const CodeObjectHeader header, parse_code_object_header(image));
  if (header.version < 3) return fail(Errc::unsupported, "kernels cannot be read from code object v", header.version);
  HFB_TRY(const std::vector<KernelMetadata> metadata, read_all_kernel_metadata(image));
  std::vector<KernelSummary> kernels;
  for (const KernelMetadata& kernel : metadata) {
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
  HFB_TRY(const ElfFile elf, read_code_object(image));
  HFB_TRY(const std::vector<NamedSymbol> symbols, elf.symbols(SHT_DYNSYM));
  std::vector<VariableSummary> variables;
  for (const NamedSymbol& symbol : symbols) {
    if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_shndx == SHN_UNDEF) continue;
    // Kernel descriptors and the compiler's mark of a translation unit are objects too.
    if (symbol.name.ends_with(".kd") || symbol.name.starts_with("__hip_cuid_")) continue;
    HFB_TRY(const Bytes value, first_value(image, elf, symbol));
    variables.push_back({std::string(symbol.name), symbol.st_size, value, ELF64_ST_BIND(symbol.st_info) == STB_WEAK});
  }
  return variables;
}

Result<std::vector<Constructor>> plan_constructors(Bytes code_object, std::span<const KernelEntry> kernels) {
  std::vector<Constructor> initialisers;
  for (const KernelEntry& kernel : kernels) {
    if (kernel.role == KernelRole::constructor && kernel.name != kWalker) initialisers.push_back({&kernel, &kernel});
  }
  const auto walker = std::ranges::find(kernels, kWalker, &KernelEntry::name);
  if (walker == kernels.end()) return initialisers;
  if (initialisers.empty()) return std::vector<Constructor>{{&*walker, &*walker}};
  HFB_TRY(const ElfFile elf, read_code_object(code_object));
  return follow_init_array(elf, *walker, initialisers);
}

}  // namespace hfb
