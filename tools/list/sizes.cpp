#include "tools/list/sizes.h"

#include <elf.h>

#include <iostream>
#include <ranges>
#include <unordered_set>

#include "runtime/format/amdgpu/code_object.h"
#include "runtime/store/fetch.h"
#include "tools/support/folder.h"
#include "tools/support/strip.h"
#include "tools/support/terminal.h"

namespace hfb::tool {
namespace {

constexpr std::size_t kLargestKernels = 10;
constexpr std::size_t kLongestName = 90;

ImageSizes measure_sections(const ElfFile& elf, std::uint64_t size) {
  ImageSizes sizes{.tables = size};
  for (const ElfSection& section : elf.sections) {
    const SectionHeader& header = section.header;
    const bool is_data = section.is_loaded() && header.sh_type == SHT_PROGBITS;
    std::uint64_t& share = is_debug_section(section)         ? sizes.debug
                           : header.sh_flags & SHF_EXECINSTR ? sizes.code
                           : header.sh_type == SHT_NOTE      ? sizes.metadata
                           : is_data                         ? sizes.data
                                                             : sizes.tables;
    const std::uint64_t taken = std::min<std::uint64_t>(section.bytes.size(), sizes.tables);
    sizes.tables -= taken;
    share += taken;
  }
  return sizes;
}

std::vector<Table::Cell> size_row(std::string name, const ImageSizes& sizes) {
  return {std::move(name),        byte_size(sizes.total()),  byte_size(sizes.code),  byte_size(sizes.data),
          byte_size(sizes.debug), byte_size(sizes.metadata), byte_size(sizes.tables)};
}

std::string shortened(std::string name) {
  if (name.size() <= kLongestName) return name;
  std::size_t end = kLongestName;
  while (end > 0 && (name[end] & 0xc0) == 0x80) --end;  // not within a character
  return name.substr(0, end) + "...";
}

}  // namespace

ImageSizes& ImageSizes::operator+=(const ImageSizes& other) {
  code += other.code;
  data += other.data;
  debug += other.debug;
  metadata += other.metadata;
  tables += other.tables;
  return *this;
}

Result<ImageSizes> SizeCensus::add(const Image& image, Bytes code) {
  ImageSizes sizes{.code = code.size()};
  if (is_code_object(code)) {
    HFB_TRY(const ElfFile elf, ElfFile::read(code));
    HFB_TRY(const std::vector<NamedSymbol> symbols, elf.symbols(SHT_DYNSYM));
    sizes = measure_sections(elf, code.size());
    // A kernel is a function that has a descriptor.
    constexpr std::string_view kDescriptor = ".kd";
    std::unordered_set<std::string_view> described;
    for (const NamedSymbol& symbol : symbols) {
      if (symbol.name.ends_with(kDescriptor))
        described.insert(symbol.name.substr(0, symbol.name.size() - kDescriptor.size()));
    }
    for (const NamedSymbol& symbol : symbols) {
      if (!described.contains(symbol.name)) continue;
      KernelSize& kernel = kernels_[std::string(symbol.name)];
      kernel.code += std::min(symbol.st_size, sizes.code);
      ++kernel.images;
    }
  }
  by_target_[printable(to_string(image.target))] += sizes;
  return sizes;
}

bool SizeCensus::add(const OpenedFile& file) {
  bool is_sound = true;
  ImageFetcher fetcher;
  for (const FatBinary& binary : file.inventory.fat_binaries) {
    for (const Image& image : binary.images) {
      if (image.is_absent()) continue;
      const Result<ImageBytes> code = fetcher.fetch(image);
      const Result<ImageSizes> sizes = code ? add(image, code->bytes) : code.error();
      if (!sizes) is_sound = file.report_damage(binary, sizes.error());
    }
  }
  return is_sound;
}

std::vector<KernelSize> SizeCensus::largest_kernels() const {
  std::vector<const decltype(kernels_)::value_type*> all;
  all.reserve(kernels_.size());
  for (const auto& kernel : kernels_) all.push_back(&kernel);
  std::ranges::stable_sort(all, std::greater(), [](const auto* kernel) { return kernel->second.code; });
  all.resize(std::min(all.size(), kLargestKernels));
  std::vector<KernelSize> largest;
  largest.reserve(all.size());
  for (const auto* kernel : all) largest.push_back({kernel->first, kernel->second.code, kernel->second.images});
  return largest;
}

void SizeCensus::print() const {
  const auto names = std::views::keys(by_target_);
  std::vector<std::string> targets(names.begin(), names.end());
  std::ranges::sort(targets, in_natural_order);
  Table table("lrrrrrr", {"target", "size", "code", "data", "debug", "metadata", "tables"});
  ImageSizes all;
  for (const std::string& target : targets) {
    table.add(size_row(target, by_target_.at(target)));
    all += by_target_.at(target);
  }
  if (targets.size() > 1) table.add(size_row("all", all));
  table.print();
  if (kernels_.empty()) return;
  std::cout << '\n';
  Table kernels("rrl", {"code", "images", "largest kernels"});
  for (const KernelSize& kernel : largest_kernels()) {
    kernels.add({byte_size(kernel.code), concat(kernel.images), shortened(demangle(kernel.symbol))});
  }
  kernels.print();
}

}  // namespace hfb::tool
