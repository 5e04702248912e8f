#include "runtime/base/os/address_space.h"
#include "runtime/base/os/paths.h"
#include "runtime/base/os/system_windows.h"

// It needs windows.h first.
#include <psapi.h>

namespace hfb {
namespace {

// Zeros for an address that no process can have.
MEMORY_BASIC_INFORMATION region_at(const void* address) {
  MEMORY_BASIC_INFORMATION region{};
  VirtualQuery(address, &region, sizeof region);
  return region;
}

bool is_readable(const MEMORY_BASIC_INFORMATION& region) {
  return region.State == MEM_COMMIT && (region.Protect & (PAGE_NOACCESS | PAGE_GUARD | PAGE_EXECUTE)) == 0;
}

}  // namespace

bool is_in_executable(const void* address) { return region_at(address).AllocationBase == GetModuleHandleW(nullptr); }

std::optional<std::filesystem::path> owning_module(const void* address) {
  const MEMORY_BASIC_INFORMATION region = region_at(address);
  if (region.Type != MEM_IMAGE) return std::nullopt;
  std::wstring name = windows::fetch_text([&](wchar_t* buffer, DWORD capacity) {
    return GetModuleFileNameW(static_cast<HMODULE>(region.AllocationBase), buffer, capacity);
  });
  if (name.empty()) return std::nullopt;
  return name;
}

std::optional<std::filesystem::path> file_behind(const void* address) {
  // The name starts at a device, such as \Device\HarddiskVolume3, or under Wine at the folder of drive letters.
  const std::wstring name = windows::fetch_text([&](wchar_t* buffer, DWORD capacity) {
    return GetMappedFileNameW(GetCurrentProcess(), const_cast<void*>(address), buffer, capacity);
  });
  constexpr std::wstring_view kDrives = LR"(\??\)";
  if (name.starts_with(kDrives)) return real_path(LR"(\\?\)" + name.substr(kDrives.size()));
  return name.empty() ? std::nullopt : real_path(LR"(\\?\GLOBALROOT)" + name);
}

// Protections change as a module runs, so its whole image stands for the segment.
Bytes loaded_segment_of(const void* address) {
  const MEMORY_BASIC_INFORMATION region = region_at(address);
  MODULEINFO module{};
  if (region.Type != MEM_IMAGE ||
      !GetModuleInformation(GetCurrentProcess(), static_cast<HMODULE>(region.AllocationBase), &module, sizeof module))
    return {};
  return {static_cast<const std::byte*>(module.lpBaseOfDll), module.SizeOfImage};
}

Bytes readable_from(const void* address) {
  const auto* const start = static_cast<const std::byte*>(address);
  const MEMORY_BASIC_INFORMATION first = region_at(start);
  const std::byte* end = start;
  for (MEMORY_BASIC_INFORMATION region = first; is_readable(region); region = region_at(end)) {
    if (first.Type == MEM_IMAGE && region.AllocationBase != first.AllocationBase) break;
    end = static_cast<const std::byte*>(region.BaseAddress) + region.RegionSize;
  }
  return {start, end};
}

}  // namespace hfb
