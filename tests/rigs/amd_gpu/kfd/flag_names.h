// Flags as the trace spells them.
#pragma once

#include <span>
#include <string>

#include "tests/rigs/amd_gpu/common.h"

namespace hfb::sim::kfd {

struct FlagName {
  u32 flag;
  const char* name;
};

// Separated by commas, or "none".
inline std::string flag_names(u32 flags, std::span<const FlagName> names) {
  std::string text;
  for (const auto& [flag, name] : names) {
    if (flags & flag) text.append(text.empty() ? "" : ",").append(name);
  }
  return text.empty() ? "none" : text;
}

}  // namespace hfb::sim::kfd
