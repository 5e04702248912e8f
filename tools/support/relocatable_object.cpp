#include "tools/support/relocatable_object.h"

#include <elf.h>

#include <algorithm>

#include "runtime/format/bundle/bundle.h"
#include "runtime/format/host/archive.h"
#include "runtime/format/host/coff_file.h"
#include "runtime/format/host/elf_file.h"
#include "runtime/format/host/host_binary.h"
#include "tools/support/files.h"

namespace hfb::tool {
namespace {

// The names end up in assembly text, so they must be plain.
bool is_registration_symbol(std::string_view name) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) || c == '_'; };
  return is_device_link_symbol(name) && std::ranges::all_of(name, is_plain);
}

void add_if_bundled(RelocatableObject& object, std::string_view title, Bytes content) {
  if (!title.starts_with(kBundleMagic)) return;
  const TargetId target = parse_entry_id(title.substr(kBundleMagic.size()));
  if (target.architecture != Architecture::host) object.bitcode[to_string(target)] = content;
  object.sources += count_sources(title, content);
}

// Every input of a link comes here, so unlike read_host_elf it leaves the relocations unread.
Status fill_from_elf(RelocatableObject& object) {
  const Result<ElfHeader> header = read_elf_header(object.bytes);
  if (!header || !header->is_64_bit_little_endian() || !header->is_relocatable()) return {};
  HFB_TRY(const ElfFile elf, ElfFile::read(object.bytes));
  HFB_TRY(const std::vector<NamedSymbol> symbols, elf.symbols(SHT_SYMTAB));
  for (const NamedSymbol& symbol : symbols) {
    if (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL || !is_registration_symbol(symbol.name)) continue;
    (symbol.st_shndx == SHN_UNDEF ? object.needs : object.supplies).emplace(symbol.name);
  }
  for (const ElfSection& section : elf.sections) add_if_bundled(object, section.name, section.bytes);
  return {};
}

Status fill_from_coff(RelocatableObject& object) {
  HFB_TRY(const HostBinary host, read_host_coff(object.bytes));
  for (const std::string_view symbol : host.linkage.imports) {
    if (is_registration_symbol(symbol)) object.needs.emplace(symbol);
  }
  for (const HostSection& section : host.sections) add_if_bundled(object, section.name, section.range.bytes);
  return {};
}

}  // namespace

Result<std::vector<RelocatableObject>> read_relocatable_objects(Bytes file, const std::string& name) {
  std::vector<RelocatableObject> objects;
  const auto add = [&](Bytes bytes, std::string title) -> Status {
    RelocatableObject object{std::move(title), bytes, is_coff(bytes)};
    const Status filled = object.is_coff ? fill_from_coff(object) : fill_from_elf(object);
    if (!filled) return about(object.name, filled.error());
    if (!object.bitcode.empty() || !object.supplies.empty()) objects.push_back(std::move(object));
    return {};
  };
  if (!starts_with(file, kArchiveMagic)) {
    HFB_CHECK(add(file, name));
    return objects;
  }
  const Result<std::vector<ArchiveMember>> members = read_archive(file);
  if (!members) return about(name, members.error());
  for (const ArchiveMember& member : *members)
    HFB_CHECK(add(member.bytes, concat(name, '(', printable(member.name), ')')));
  return objects;
}

}  // namespace hfb::tool
