#include "runtime/inspect/inventory.h"

#include <algorithm>

#include "runtime/format/bundle/offload_binary.h"
#include "runtime/format/bundle/openmp_container.h"
#include "runtime/format/bundle/relocatable_code.h"
#include "runtime/format/host/archive.h"
#include "runtime/format/host/coff_file.h"
#include "runtime/format/host/host_binary.h"
#include "runtime/format/pack/kpack.h"
#include "runtime/format/pack/pack.h"
#include "runtime/inspect/host_search.h"
#include "runtime/store/references.h"

namespace hfb {
namespace {

// A joined object has a section for each target that any of its parts had, and so seems to have code for them all.
void refuse_if_joined(const HostBinary& host, std::span<FatBinary> binaries) {
  std::size_t sources = 0;
  for (const HostSection& section : host.sections) sources += count_sources(section.name, section.range.bytes);
  if (sources < 2 || std::ranges::none_of(host.linkage.imports, is_device_link_symbol)) return;
  for (FatBinary& binary : binaries) {
    if (binary.packaging != Packaging::rdc_sections) continue;
    binary = unreadable(binary.packaging, binary.bytes, joined_sources_error(sources));
  }
}

Inventory of_host(Bytes file, HostBinary host) {
  std::vector<FatBinary> binaries = find_device_code(host).fat_binaries;
  refuse_if_joined(host, binaries);
  return {file, host.description, std::move(binaries), std::move(host.linkage)};
}

// The file is the image, to its last byte.
Inventory of_image(Bytes file, std::string_view description) {
  FatBinary binary = read_container({0, file});
  if (!binary.problem) {
    binary.bytes = file;
    binary.images = {plain_image({0, file}, OffloadKind::unknown, binary.images[0].target)};
  }
  return {file, description, {std::move(binary)}};
}

// With -fgpu-rdc and --offload-device-only, clang writes a bundle of bitcode and no host object around it.
Inventory of_bundles(Bytes file) {
  Inventory inventory{file, "offload bundle", read_bundles({0, file})};
  for (FatBinary& binary : inventory.fat_binaries) {
    for (Image& image : binary.images) image.awaits_linking |= image.format() == ImageFormat::bitcode;
  }
  return inventory;
}

// Bitcode keeps its symbols' names as plain text, which tells that there is device code, though not for which targets.
Inventory of_bitcode(Bytes file) {
  const auto has_symbol = [&](std::string_view name) { return as_text(file).find(name) != std::string_view::npos; };
  if (!has_symbol("__hip_fatbin_wrapper") && !has_symbol("llvm.embedded.object")) {
    return {file, "LLVM bitcode, which is not searched"};
  }
  const Error problem =
      fail(Errc::unsupported, "its device code is inside LLVM bitcode (-flto); give the linked file instead");
  return {file, "LLVM bitcode", {unreadable(Packaging::bare, file, problem)}};
}

// A pack does not say which images belong together, so each stands alone.
Result<Inventory> of_pack(Bytes file) {
  HFB_TRY(const Pack pack, Pack::open(file));
  Inventory inventory{file, "pack"};
  for (std::uint64_t index = 0; index < pack.count(); ++index) {
    HFB_TRY(const Image image, pack.image(index));
    inventory.fat_binaries.push_back({Packaging::pack, image.stored, {image}});
  }
  std::ranges::sort(inventory.fat_binaries, {}, [](const FatBinary& binary) { return binary.bytes.data(); });
  return inventory;
}

Result<Inventory> of_single_file(Bytes file) {
  if (starts_with(file, kPackMagic)) return of_pack(file);
  if (is_bundle(file)) return of_bundles(file);
  if (starts_with(file, kOffloadBinaryMagic))
    return Inventory{file, "offload binary", read_offload_binaries({0, file})};
  if (starts_with(file, kKpackMagic)) {
    HFB_TRY(std::vector<FatBinary> binaries, read_kpack(file));
    return Inventory{file, "kpack archive", std::move(binaries)};
  }
  if (is_coff(file)) {
    HFB_TRY(HostBinary host, read_host_coff(file));
    return of_host(file, std::move(host));
  }
  HFB_TRY(std::vector<Image> modules, read_openmp_container({0, file}));
  if (!modules.empty()) return Inventory{file, "OpenMP image", {{Packaging::bare, file, std::move(modules)}}};
  switch (detect_format(file)) {
    case ImageFormat::code_object: return of_image(file, "AMD code object");
    case ImageFormat::spirv: return of_image(file, "SPIR-V module");
    case ImageFormat::intel_native: return of_image(file, "Intel native image");
    case ImageFormat::bitcode: return of_bitcode(file);
    case ImageFormat::elf: {
      HFB_TRY(HostBinary host, read_host_elf(file));
      return of_host(file, std::move(host));
    }
    case ImageFormat::intel_archive:
    case ImageFormat::unknown: break;
  }
  return Inventory{file, file.empty() ? "empty file" : "not a kind of file that holds any"};
}

Result<Inventory> of_archive(Bytes file) {
  HFB_TRY(const std::vector<ArchiveMember> members, read_archive(file));
  Inventory whole{file, "static archive"};
  std::vector<std::string_view>& imports = whole.linkage.imports;
  for (const ArchiveMember& member : members) {
    Result<Inventory> part = of_single_file(member.bytes);
    if (!part) part = Inventory{file, "", {unreadable(Packaging::bare, member.bytes, part.error())}};
    for (FatBinary& binary : part->fat_binaries) whole.fat_binaries.emplace_back(std::move(binary)).label = member.name;
    imports.insert(imports.end(), part->linkage.imports.begin(), part->linkage.imports.end());
  }
  std::ranges::sort(imports);
  imports.erase(std::ranges::unique(imports).begin(), imports.end());
  return whole;
}

Result<Inventory> take_and_follow(Bytes file, std::string_view name, const HomeFolders& home) {
  Result<Inventory> inventory = take_inventory(file);
  if (!inventory) return fail(inventory.error().code, name, ": ", inventory.error().message);
  follow_references(inventory->fat_binaries, home);
  return inventory;
}

}  // namespace

Result<Inventory> take_inventory(Bytes file) {
  if (starts_with(file, kThinArchiveMagic)) {
    return fail(Errc::unsupported, "a thin archive only names its members; give those files instead");
  }
  return starts_with(file, kArchiveMagic) ? of_archive(file) : of_single_file(file);
}

Result<Inventory> open_inventory(const std::filesystem::path& path) {
  HFB_TRY(auto mapping, MappedFile::open(path));
  HFB_TRY(Inventory inventory, take_and_follow(mapping->bytes(), printable(path.string()), home_of_file(path)));
  inventory.mapping = std::move(mapping);
  return inventory;
}

Result<Inventory> open_inventory(Bytes memory, std::string_view name) {
  return take_and_follow(memory, name, home_of_address(memory.data()));
}

}  // namespace hfb
