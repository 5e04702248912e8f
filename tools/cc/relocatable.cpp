#include "tools/cc/relocatable.h"

#include <gelf.h>

#include <algorithm>
#include <cstdio>
#include <memory>

#include "runtime/format/bundle.h"
#include "runtime/format/bundle_writer.h"
#include "runtime/format/host_coff.h"

namespace hfb::tool::cc {
namespace {

// Clang 19 and later add the source's ID to both.
constexpr std::string_view kFatBinarySymbol = "__hip_fatbin";
constexpr std::string_view kHandleSymbol = "__hip_gpubin_handle";

using ElfHandle = std::unique_ptr<Elf, decltype(&elf_end)>;

bool is_registration_symbol(std::string_view name) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) || c == '_'; };
  return (name.starts_with(kFatBinarySymbol) || name.starts_with(kHandleSymbol)) && std::ranges::all_of(name, is_plain);
}

class Finder {
 public:
  // Anything that is not an object or an archive is the linker's to judge.
  Status read_file(const Path& path) {
    if (!seen_.insert(weakly_canonical(path)).second) return {};
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), &std::fclose);
    if (!file) return fail(Errc::file, "cannot open ", shown(path), ": ", std::strerror(errno));
    const ElfHandle elf(elf_begin(fileno(file.get()), ELF_C_READ_MMAP, nullptr), &elf_end);
    if (elf_kind(elf.get()) != ELF_K_AR) return read_object(elf.get(), shown(path));

    for (Elf_Cmd next = ELF_C_READ_MMAP; next != ELF_C_NULL;) {
      const ElfHandle member(elf_begin(fileno(file.get()), next, elf.get()), &elf_end);
      const Elf_Arhdr* header = elf_getarhdr(member.get());
      if (!header) break;
      HFB_CHECK(read_object(member.get(), concat(shown(path), '(', printable(header->ar_name), ')')));
      next = elf_next(member.get());
    }
    return {};
  }

  std::vector<RelocatableObject> take_unlinked() {
    // An earlier --device-link may have served some of them.
    std::erase_if(objects_, [&](const RelocatableObject& object) {
      return !object.needs.empty() && std::ranges::includes(defined_, object.needs);
    });
    const bool wanted = std::ranges::any_of(objects_, [](const auto& object) { return !object.needs.empty(); });
    return wanted ? std::move(objects_) : std::vector<RelocatableObject>();
  }

 private:
  Status read_object(Elf* elf, std::string name) {
    std::size_t size = 0;
    const char* start = elf_kind(elf) == ELF_K_NONE ? elf_rawfile(elf, &size) : nullptr;
    if (const Bytes bytes = as_bytes({start, size}); is_coff(bytes)) return read_coff_object(bytes, std::move(name));

    GElf_Ehdr file_header;
    std::size_t names = 0;
    if (!gelf_getehdr(elf, &file_header) || file_header.e_type != ET_REL || elf_getshdrstrndx(elf, &names) != 0) {
      return {};
    }
    RelocatableObject object{std::move(name)};
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section));) {
      GElf_Shdr header;
      const char* title = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : nullptr;
      if (!title) return fail(Errc::damaged, object.name, " has a damaged section table");
      if (header.sh_type == SHT_SYMTAB) read_symbols(elf, section, header, object);
      if (!std::string_view(title).starts_with(kBundleMagic)) continue;

      const TargetId target = parse_entry_id(title + kBundleMagic.size());
      if (target.architecture == Architecture::host) continue;
      const Elf_Data* data = elf_rawdata(section, nullptr);
      if (!data || !data->d_buf) return fail(Errc::damaged, object.name, " has damaged device code");
      object.bitcode[to_string(target)].assign(static_cast<const char*>(data->d_buf), data->d_size);
    }
    if (!object.bitcode.empty()) objects_.push_back(std::move(object));
    return {};
  }

  Status read_coff_object(Bytes file, std::string name) {
    const Result<HostBinary> host = read_host_coff(file);
    if (!host) return fail(host.error().code, name, ": ", host.error().message);
    RelocatableObject object{.name = std::move(name), .is_coff = true};
    for (const std::string_view symbol : host->linkage.imports) {
      if (is_registration_symbol(symbol)) object.needs.emplace(symbol);
    }
    for (const HostSection& section : host->sections) {
      if (!section.name.starts_with(kBundleMagic)) continue;
      const TargetId target = parse_entry_id(section.name.substr(kBundleMagic.size()));
      if (target.architecture != Architecture::host) object.bitcode[to_string(target)] = as_text(section.range.bytes);
    }
    if (!object.bitcode.empty()) objects_.push_back(std::move(object));
    return {};
  }

  void read_symbols(Elf* elf, Elf_Scn* section, const GElf_Shdr& header, RelocatableObject& object) {
    Elf_Data* data = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); ++i) {
      const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
      if (!name || GELF_ST_BIND(symbol.st_info) == STB_LOCAL || !is_registration_symbol(name)) continue;
      (symbol.st_shndx == SHN_UNDEF ? object.needs : defined_).insert(name);
    }
  }

  std::set<Path> seen_;
  std::set<std::string> defined_;
  std::vector<RelocatableObject> objects_;
};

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

}  // namespace

Status embed_bitcode(const Build& build, const std::vector<DeviceFile>& bitcode, const Path& object) {
  HFB_TRY(const std::string objcopy, build.toolchain.tool("llvm-objcopy"));
  Arguments command = {objcopy};
  for (const DeviceFile& file : bitcode) {
    const std::string section = concat(kBundleMagic, entry_id(file.target));
    command += {concat("--add-section=", section, '=', file.path.string()),
                concat("--set-section-flags=", section, "=readonly,exclude")};
  }
  return build.run(command + Arguments{absolute(object)}, concat("adding device code to ", shown(object)));
}

Result<std::vector<RelocatableObject>> find_relocatable_objects(const std::vector<Path>& files) {
  elf_version(EV_CURRENT);
  Finder finder;
  for (const Path& file : files) HFB_CHECK(finder.read_file(file));
  return finder.take_unlinked();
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
      HFB_CHECK(write_file(files.back(), as_bytes(bitcode->second)));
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
