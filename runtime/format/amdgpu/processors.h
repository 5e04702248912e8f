// The AMD processors that we know by name.
//
// The table only names things. What a device can run is the driver's word, so a chip that is missing here still works.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace hfb {

struct AmdProcessor {
  std::string_view name;
  std::uint8_t machine;     // the low byte of a code object's e_flags
  std::string_view family;  // the generic target that covers it; empty if there is none
};

std::span<const AmdProcessor> amd_processors();

// Null if there is no such processor.
const AmdProcessor* find_amd_processor(std::string_view name);
const AmdProcessor* find_amd_machine(std::uint8_t machine);

}  // namespace hfb
