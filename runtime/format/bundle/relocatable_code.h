// What marks a host object that awaits the device link of -fgpu-rdc.
//
// Each target's bitcode is in a section that the linker drops, beside one for the host that holds a single byte. The
// host code refers to a fat binary and a handle that nothing defines yet. The device link supplies both.
#pragma once

#include "runtime/format/bundle/bundle.h"

namespace hfb {

// Clang 19 and later add the source's ID to both.
inline constexpr std::string_view kFatBinarySymbol = "__hip_fatbin";
inline constexpr std::string_view kHandleSymbol = "__hip_gpubin_handle";

inline bool is_device_link_symbol(std::string_view name) {
  return name.starts_with(kFatBinarySymbol) || name.starts_with(kHandleSymbol);
}

// The number of sources that a section stands for, which is 0 for any but the host's.
inline std::size_t count_sources(std::string_view section, Bytes content) {
  if (!section.starts_with(kBundleMagic)) return 0;
  return parse_entry_id(section.substr(kBundleMagic.size())).architecture == Architecture::host ? content.size() : 0;
}

// For an object with more than one, whose sections each hold several modules end to end.
inline Error joined_sources_error(std::size_t sources) {
  return fail(Errc::unsupported, "`ld -r` has joined the -fgpu-rdc code of ", sources,
              " objects, and no device linker reads that; give those objects, or an archive of them");
}

}  // namespace hfb
