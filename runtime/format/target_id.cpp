#include "runtime/format/target_id.h"

#include <optional>
#include <span>
#include <vector>

#include "runtime/base/text.h"

namespace hfb {
namespace {

constexpr std::string_view kNewAmdArchitecture = "amdgpu";

std::string feature_suffix(std::string_view name, Feature state) {
  if (state != Feature::on && state != Feature::off) return {};
  return concat(':', name, state == Feature::on ? '+' : '-');
}

// "gfx906:xnack-". Absent if a feature is unknown or repeated.
std::optional<TargetId> parse_amd_target(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  TargetId target{Architecture::amdgcn, std::string(parts[0])};
  for (const std::string_view part : std::span(parts).subspan(1)) {
    if (!part.ends_with('+') && !part.ends_with('-')) return std::nullopt;
    const std::string_view name = part.substr(0, part.size() - 1);
    Feature* feature = name == "xnack" ? &target.xnack : name == "sramecc" ? &target.sramecc : nullptr;
    if (!feature || *feature != Feature::any) return std::nullopt;
    *feature = part.ends_with('+') ? Feature::on : Feature::off;
  }
  return target;
}

// LLVM's newer name for the architecture can hold the processor: amdgpu9.0a is gfx90a, and amdgpu10.3, with no
// stepping, is gfx10-3-generic. Empty if it holds none.
std::string processor_of(std::string_view architecture) {
  if (!architecture.starts_with(kNewAmdArchitecture) || architecture == kNewAmdArchitecture) return {};
  const std::vector<std::string_view> numbers = split(architecture.substr(kNewAmdArchitecture.size()), '.');
  if (numbers.size() == 1) return concat("gfx", numbers[0], "-generic");
  return numbers[1].size() == 1 ? concat("gfx", numbers[0], '-', numbers[1], "-generic")
                                : concat("gfx", numbers[0], numbers[1]);
}

// What follows a four-part triple. The processor's own name may hold dashes.
std::string_view after_triple(std::string_view text) {
  for (int part = 0; part < 4; ++part) {
    const std::size_t dash = text.find('-');
    if (dash == std::string_view::npos) return {};
    text.remove_prefix(dash + 1);
  }
  return text;
}

}  // namespace

std::string to_string(const TargetId& target) {
  switch (target.architecture) {
    case Architecture::host: return "host";
    case Architecture::amd_spirv: return "amdgcnspirv";
    case Architecture::spirv: return "spirv";
    case Architecture::intel_gpu: return target.processor.empty() ? "spir64_gen" : target.processor;
    case Architecture::amdgcn:
      return concat(target.processor.empty() ? "amdgcn" : target.processor, feature_suffix("sramecc", target.sramecc),
                    feature_suffix("xnack", target.xnack));
    case Architecture::unknown: break;
  }
  return target.processor;
}

bool is_amd_triple(std::string_view text) {
  const std::string_view architecture = text.substr(0, text.find('-'));
  if (!architecture.starts_with(kNewAmdArchitecture)) return architecture == "amdgcn";
  return architecture.find_first_not_of("0123456789abcdef.", kNewAmdArchitecture.size()) == std::string_view::npos;
}

TargetId parse_target(std::string_view text) {
  const std::string_view architecture = text.substr(0, text.find('-'));
  if (is_amd_triple(text)) {
    // The triple has had three and four parts over the years, so the processor is found by its name.
    if (const std::size_t dash = text.find("-gfx"); dash != std::string_view::npos) {
      if (auto target = parse_amd_target(text.substr(dash + 1))) return *std::move(target);
    } else if (const std::string implied = processor_of(architecture); !implied.empty()) {
      const std::string_view features = text.substr(std::min(text.find(':'), text.size()));
      if (auto target = parse_amd_target(concat(implied, features))) return *std::move(target);
    }
  } else if (architecture.starts_with("spirv64") || architecture == "spir64") {
    return {text.find("-amd-amdhsa") == std::string_view::npos ? Architecture::spirv : Architecture::amd_spirv};
  } else if (architecture == "spir64_gen") {
    return {Architecture::intel_gpu, std::string(after_triple(text))};
  }
  return {Architecture::unknown, std::string(text)};
}

TargetId parse_entry_id(std::string_view id) {
  if (id.starts_with("host-")) return {Architecture::host};
  const std::size_t dash = id.find('-');
  return parse_target(dash == std::string_view::npos ? id : id.substr(dash + 1));
}

TargetId parse_device_target(std::string_view text) {
  TargetId target = parse_target(text);
  for (Feature* feature : {&target.sramecc, &target.xnack}) {
    if (*feature == Feature::any) *feature = Feature::unsupported;
  }
  return target;
}

}  // namespace hfb
