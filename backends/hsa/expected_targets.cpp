#include <algorithm>
#include <fstream>

#include "backends/hsa/backend.h"
#include "runtime/format/amdgpu/processors.h"

namespace hfb::hsa {
namespace {

// The version has two decimal digits each for the minor and the stepping, and a name has one hexadecimal digit.
const AmdProcessor* processor_of_version(std::uint64_t version) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  const std::uint64_t minor = version / 100 % 100, stepping = version % 100;
  if (std::max(minor, stepping) >= kDigits.size()) return nullptr;
  return find_amd_processor(concat("gfx", version / 10000, kDigits[minor], kDigits[stepping]));
}

}  // namespace

std::vector<TargetId> expected_targets() {
  std::vector<TargetId> targets;
  for (unsigned node = 0;; ++node) {
    std::ifstream properties(concat("/sys/devices/virtual/kfd/kfd/topology/nodes/", node, "/properties"));
    if (!properties) return targets;
    std::uint64_t value = 0;
    for (std::string name; properties >> name >> value;) {
      const AmdProcessor* processor = name == "gfx_target_version" ? processor_of_version(value) : nullptr;
      if (!processor || std::ranges::count(targets, processor->name, &TargetId::processor) > 0) continue;
      // XNACK is off unless the user asks for it.
      for (const std::string_view each : {processor->name, processor->family}) {
        if (!each.empty()) targets.push_back({Architecture::amdgcn, std::string(each), Feature::any, Feature::off});
      }
    }
  }
}

}  // namespace hfb::hsa
