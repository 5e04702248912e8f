#include "tools/support/relocatable_object.h"

#include <algorithm>

#include "runtime/format/bundle/bundle.h"
#include "runtime/format/host/archive.h"
#include "runtime/format/host/elf_file.h"
#include "runtime/format/host/host_coff.h"
#include "tools/support/files.h"

namespace hfb::tool {
namespace {

// The names end up in assembly text, so they must be plain.
bool is_registration_symbol(std::string_view name) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) || c == '_'; };
  return is_device_link_symbol(name) && std::ranges::all_of(name, is_plain);
}

// `title` starts with kBundleMagic.
void add_bundle_section(RelocatableObject& object, std::string_view title, Bytes content) {
  const TargetId target = parse_entry_id(title.substr(kBundleMagic.size()));
  if (target.architecture != Architecture::host) object.bitcode[to_string(target)] = content;
  object.sources += count_sources(title, content);
}

void add_registration_symbols(RelocatableObject& object, Elf* elf, Elf_Scn* section, const GElf_Shdr& header) {
  Elf_Data* data = elf_getdata(section, nullptr);
  GElf_Sym symbol;
  for (int index = 0; gelf_getsym(data, index, &symbol); ++index) {
    const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
    if (!name || GELF_ST_BIND(symbol.st_info) == STB_LOCAL || !is_registration_symbol(name)) continue;
    (symbol.st_shndx == SHN_UNDEF ? object.needs : object.supplies).insert(name);
  }
}

// Every input of a link comes here, so unlike read_host_elf it leaves the relocations unread.
Status fill_from_elf(RelocatableObject& object) {
  const Result<ElfFile> file = ElfFile::open(object.bytes);
  Elf* elf = file ? file->handle() : nullptr;
  GElf_Ehdr file_header;
  std::size_t names = 0;
  if (!gelf_getehdr(elf, &file_header) || file_header.e_type != ET_REL || elf_getshdrstrndx(elf, &names) != 0)
    return {};
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section));) {
    GElf_Shdr header;
    const char* title = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : nullptr;
    if (!title) return fail(Errc::damaged, "its section table is damaged");
    if (header.sh_type == SHT_SYMTAB) add_registration_symbols(object, elf, section, header);
    if (!std::string_view(title).starts_with(kBundleMagic)) continue;
    HFB_TRY(const Bytes content, slice(object.bytes, header.sh_offset, header.sh_size, "its device code"));
    add_bundle_section(object, title, content);
  }
  return {};
}

Status fill_from_coff(RelocatableObject& object) {
  HFB_TRY(const HostBinary host, read_host_coff(object.bytes));
  for (const std::string_view symbol : host.linkage.imports) {
    if (is_registration_symbol(symbol)) object.needs.emplace(symbol);
  }
  for (const HostSection& section : host.sections) {
    if (section.name.starts_with(kBundleMagic)) add_bundle_section(object, section.name, section.range.bytes);
  }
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
