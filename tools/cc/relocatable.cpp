#include "tools/cc/relocatable.h"

#include <elf.h>

#include <algorithm>

#include "runtime/format/bundle/bundle_writer.h"
#include "runtime/format/host/archive.h"
#include "runtime/format/host/coff_file.h"
#include "runtime/format/host/elf_file.h"
#include "runtime/format/host/host_binary.h"

namespace hfb::tool::cc {
namespace {

// Octal escapes keep any path from ending the string.
std::string assembly_string(const std::string& text) {
  std::string out = "\"";
  for (const std::byte letter : as_bytes(text)) {
    const auto c = std::to_integer<unsigned>(letter);
    out += concat('\\', c / 64, c / 8 % 8, c % 8);
  }
  return out + '"';
}

// All objects share one fat binary and one handle, each under its own name. They are hidden, so that two libraries
// made from the same objects cannot end up sharing them.
std::string holder_assembly(const std::vector<RelocatableObject>& objects, const Path& fat_binary, bool is_coff) {
  std::set<std::string> symbols;
  for (const RelocatableObject& object : objects) symbols.insert(object.needs.begin(), object.needs.end());
  const auto labels = [&](std::string_view prefix) {
    std::string lines;
    for (const std::string& name : symbols) {
      if (!name.starts_with(prefix)) continue;
      lines += concat(".globl ", name, is_coff ? "" : "\n.hidden " + name, '\n', name, ":\n");
    }
    return lines;
  };
  return concat(".section .hip_fatbin,", is_coff ? "\"dr\"" : "\"a\",@progbits", "\n.balign ", kImageAlignment, '\n',
                labels(kFatBinarySymbol), ".incbin ", assembly_string(fat_binary), "\n.bss\n.balign 8\n",
                labels(kHandleSymbol), ".zero 8\n", is_coff ? "" : ".section .note.GNU-stack,\"\",@progbits\n");
}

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

Status forget_source_path(const Build& build, const Path& bitcode) {
  constexpr std::string_view kKey = "\nsource_filename = ";
  constexpr std::string_view kDoing = "removing a path from the device code";
  HFB_TRY(const std::string disassembler, build.toolchain.tool("llvm-dis"));
  HFB_TRY(const std::string assembler, build.toolchain.tool("llvm-as"));
  const Path file = build.scratch.file("unnamed.ll");
  HFB_CHECK(build.run({disassembler, bitcode, "-o", file}, kDoing));
  HFB_TRY(std::string text, read_file(file));
  if (const std::size_t at = text.find(kKey); at != text.npos) {
    text.replace(at, text.find('\n', at + 1) - at, concat(kKey, "\"hip\""));
  }
  HFB_CHECK(write_file(file, as_bytes(text)));
  return build.run({assembler, "--disable-verify", file, "-o", bitcode}, kDoing);
}

Status embed_bitcode(const Build& build, std::vector<DeviceFile> bitcode, const Path& object) {
  HFB_TRY(const std::string objcopy, build.toolchain.tool("llvm-objcopy"));
  bitcode.push_back({{Architecture::host}, build.scratch.file("host")});
  HFB_CHECK(write_file(bitcode.back().path, bytes_of(std::byte{})));
  Arguments command = {objcopy};
  for (const DeviceFile& file : bitcode) {
    const std::string section = concat(kBundleMagic, entry_id(file.target));
    command += {concat("--add-section=", section, '=', file.path.string()),
                concat("--set-section-flags=", section, "=readonly,exclude")};
  }
  return build.run(command + Arguments{absolute(object)}, concat("adding device code to ", shown(object)));
}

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

Result<UnlinkedCode> find_unlinked_code(std::vector<Path> files) {
  UnlinkedCode code;
  std::set<Path> seen;
  std::set<std::string> supplied;
  for (std::size_t index = 0; index < files.size(); ++index) {
    const Path path = files[index];
    // Anything that is not an object or an archive is the linker's to judge.
    if (!is_regular_file(path) || !seen.insert(canonical(path)).second) continue;
    HFB_TRY(const auto mapping, MappedFile::open(path));
    if (starts_with(mapping->bytes(), kThinArchiveMagic)) {
      const Result<std::vector<std::string_view>> members = read_thin_archive(mapping->bytes());
      if (!members) return about(shown(path), members.error());
      for (const std::string_view member : *members) files.push_back(path.parent_path() / member);
      continue;
    }
    HFB_TRY(std::vector<RelocatableObject> objects, read_relocatable_objects(mapping->bytes(), shown(path)));
    if (!objects.empty()) code.files.push_back(mapping);
    for (RelocatableObject& object : objects) {
      supplied.merge(object.supplies);
      if (!object.bitcode.empty()) code.objects.push_back(std::move(object));
    }
  }
  // An earlier --device-link may have served some of them.
  std::erase_if(code.objects, [&](const RelocatableObject& object) {
    return !object.needs.empty() && std::ranges::includes(supplied, object.needs);
  });
  if (std::ranges::all_of(code.objects, [](const auto& object) { return object.needs.empty(); })) return UnlinkedCode();
  for (const RelocatableObject& object : code.objects) {
    if (object.sources > 1) return about(object.name, joined_sources_error(object.sources));
  }
  return code;
}

Status device_link(const Build& build, const std::vector<RelocatableObject>& objects, const Path& output) {
  std::vector<DeviceFile> images;
  for (const TargetId& target : build.targets) {
    if (target.architecture == Architecture::intel_gpu || objects.empty()) continue;
    Arguments files;
    for (const RelocatableObject& object : objects) {
      const auto bitcode = object.bitcode.find(to_string(target));
      if (bitcode == object.bitcode.end()) {
        return fail(Errc::no_image, object.name, " has no device code for ", printable(to_string(target)),
                    ". Compile every -fgpu-rdc source with the same --offload-arch flags.");
      }
      files.push_back(build.scratch.file("part.bc"));
      HFB_CHECK(write_file(files.back(), bitcode->second));
    }
    HFB_TRY(DeviceFile image, link_device_code(build, target, files));
    images.push_back(std::move(image));
  }

  const Path fat_binary = build.scratch.file("linked.hipfb");
  const Path assembly = build.scratch.file("holder.s");
  HFB_CHECK(objects.empty() ? write_file(fat_binary, {}) : write_fat_binary(build, std::move(images), fat_binary));
  const bool is_coff = std::ranges::any_of(objects, &RelocatableObject::is_coff);
  HFB_CHECK(write_file(assembly, as_bytes(holder_assembly(objects, fat_binary, is_coff))));
  Arguments command = {build.toolchain.clang(), "-c", assembly, "-o", output};
  if (is_coff) command.emplace_back("--target=x86_64-pc-windows-msvc");  // data alone, so it suits MinGW too
  return build.run(command, "embedding the device code");
}

}  // namespace hfb::tool::cc
