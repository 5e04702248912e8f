#include <link.h>

#include <cinttypes>
#include <climits>
#include <cstdio>
#include <limits>
#include <memory>

#include "runtime/base/os/address_space.h"

namespace hfb {
namespace {

struct Segment {
  std::string_view module;  // the loader's own text, which is empty for the main program
  std::uintptr_t start;
  std::uintptr_t end;
};

std::optional<Segment> find_segment(std::uintptr_t address) {
  struct Search {
    std::uintptr_t address;
    std::optional<Segment> found;
  } search{address, {}};
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* data) {
        auto& search = *static_cast<Search*>(data);
        for (const auto& header : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
          const std::uintptr_t start = module->dlpi_addr + header.p_vaddr;
          if (header.p_type == PT_LOAD && search.address - start < header.p_memsz) {
            search.found = {module->dlpi_name, start, start + header.p_memsz};
            return 1;
          }
        }
        return 0;
      },
      &search);
  return search.found;
}

struct Mapping {
  std::uintptr_t start = 0;
  std::uintptr_t end = 0;
  bool is_readable = false;
  std::string_view file;
};

// In the order of addresses, until `visit` returns false. Returns whether the system would tell.
bool walk_mappings(auto visit) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> maps(std::fopen("/proc/self/maps", "re"));
  if (!maps) return false;
  for (std::string line(std::size_t{2} * PATH_MAX, '\0');
       std::fgets(line.data(), static_cast<int>(line.size()), maps.get());) {
    Mapping mapping;
    char access = 0;
    int name = 0;
    std::sscanf(line.data(), "%" SCNxPTR "-%" SCNxPTR " %c%*s %*s %*s %*s %n", &mapping.start, &mapping.end, &access,
                &name);
    if (name == 0) continue;
    mapping.is_readable = access == 'r';
    mapping.file = {line.data() + name, std::strcspn(line.data() + name, "\n")};
    if (!visit(mapping)) break;
  }
  return true;
}

// One buffer can span several lines of the map, for instance where part of it is locked.
std::uintptr_t end_of_readable_mappings(std::uintptr_t address) {
  std::uintptr_t reach = address;
  const bool is_known = walk_mappings([&](const Mapping& mapping) {
    if (mapping.start > reach) return false;
    if (mapping.end > reach && mapping.is_readable) reach = mapping.end;
    return true;
  });
  return is_known ? reach : std::numeric_limits<std::ptrdiff_t>::max();  // with no bound to be had, refuse nothing
}

}  // namespace

bool is_in_executable(const void* address) {
  const std::optional<Segment> segment = find_segment(address_of(address));
  return segment && segment->module.empty();
}

std::optional<std::filesystem::path> owning_module(const void* address) {
  const std::optional<Segment> segment = find_segment(address_of(address));
  if (!segment) return std::nullopt;
  if (!segment->module.empty()) return segment->module;
  std::error_code error;
  std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", error);
  return error ? std::nullopt : std::optional(std::move(program));
}

std::optional<std::filesystem::path> file_behind(const void* address) {
  std::optional<std::filesystem::path> file;
  walk_mappings([&](const Mapping& mapping) {
    if (mapping.end <= address_of(address)) return true;
    if (mapping.start <= address_of(address) && mapping.file.starts_with('/')) file = mapping.file;
    return false;
  });
  return file;
}

Bytes loaded_segment_of(const void* address) {
  const std::optional<Segment> segment = find_segment(address_of(address));
  return segment ? Bytes(reinterpret_cast<const std::byte*>(segment->start), segment->end - segment->start) : Bytes();
}

Bytes readable_from(const void* address) {
  const std::uintptr_t start = address_of(address);
  const std::optional<Segment> segment = find_segment(start);
  const std::uintptr_t end = segment ? segment->end : end_of_readable_mappings(start);
  return {static_cast<const std::byte*>(address), end > start ? end - start : 0};
}

}  // namespace hfb
