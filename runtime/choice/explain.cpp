#include "runtime/choice/explain.h"

#include <algorithm>

#include "runtime/format/amdgpu/processors.h"

namespace hfb {
namespace {

// What current compilers write unless told otherwise.
constexpr unsigned kNewestCodeObjectVersion = 6;

// One long name from a damaged bundle should not push every other line's reason off the screen.
constexpr std::size_t kMaxColumnWidth = 32;

bool is_spirv(const Verdict& verdict) { return verdict.image->target.architecture == Architecture::spirv; }

bool is_for_amd(const Verdict& verdict) {
  const Architecture architecture = verdict.image->target.architecture;
  return architecture == Architecture::amdgcn || architecture == Architecture::amd_spirv;
}

}  // namespace

std::string describe(const Device& device) {
  const DeviceInfo& info = device.info();
  return concat("device ", device.ordinal(), " (",
                printable(info.kind == DeviceKind::amd_gpu ? to_string(info.targets.accepted.front()) : info.name),
                ")");
}

std::string list_verdicts(std::span<const Verdict> verdicts) {
  if (verdicts.empty()) return "\n  It holds no device image at all.";
  const auto name_of = [](const Verdict& verdict) { return printable(to_string(verdict.image->target)); };
  std::size_t width = 0;
  for (const Verdict& verdict : verdicts) width = std::clamp(name_of(verdict).size(), width, kMaxColumnWidth);

  std::string lines;
  for (const Verdict& verdict : verdicts) {
    std::string name = name_of(verdict);
    name.resize(std::max(name.size(), width), ' ');
    const char* chosen = verdict.is_for_sibling ? "chosen: another processor with the same instruction set" : "chosen";
    lines += concat("\n  ", name, "   ", verdict.suits() ? chosen : verdict.objection);
  }
  return lines;
}

std::string advise_override(std::string_view processor, std::span<const std::string> available) {
  const std::string_view stand_in = stand_in_for(processor, available);
  if (stand_in.empty()) return {};
  const auto [major, minor, stepping] = amd_version(stand_in);
  return concat("\n  Or set HSA_OVERRIDE_GFX_VERSION=", major, '.', minor, '.', stepping,
                ", so that every GPU passes for a ", stand_in, '.');
}

std::string advise(std::span<const Verdict> verdicts, DeviceKind kind, const DeviceTargets& targets) {
  if (kind == DeviceKind::amd_gpu) {
    const unsigned version = targets.newest_code_object.value_or(kNewestCodeObjectVersion);
    const std::string& processor = targets.accepted.front().processor;
    std::vector<std::string> others;  // a sibling's image has had its turn
    for (const Verdict& verdict : verdicts) {
      const TargetId& target = verdict.image->target;
      if (!are_siblings(target.processor, processor) && target.xnack != Feature::on) others.push_back(target.processor);
    }
    return concat("\n  Rebuild with --offload-arch=", processor,
                  version < kNewestCodeObjectVersion ? concat(" -mcode-object-version=", version) : "", '.',
                  advise_override(processor, others));
  }
  if (std::ranges::any_of(verdicts, is_spirv)) {
    return "\n  Its SPIR-V is meant for this device, so another target would not help. The cause is beside that image.";
  }
  std::string advice;
  if (!verdicts.empty() && std::ranges::all_of(verdicts, is_for_amd)) {
    advice = concat("\n  It holds only AMD GPU code, and this device is ",
                    kind == DeviceKind::cpu ? "a CPU." : "an Intel GPU.");
  }
  return advice + "\n  Rebuild with hip-fatbin cc --offload-arch=spirv.";
}

}  // namespace hfb
