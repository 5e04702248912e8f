#include "runtime/inspect/forecast.h"

#include <algorithm>

#include "runtime/choice/explain.h"
#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/amdgpu/processors.h"
#include "runtime/format/image_reader.h"
#include "runtime/format/spirv/module.h"
#include "runtime/format/target_spelling.h"

namespace hfb {
namespace {

using Images = std::span<const DeviceImage>;

Status ask_driver(Device& device, Architecture architecture, Bytes code, Images siblings) {
  // Drivers read headers in place, and a member of an archive may lie at any even address.
  const std::vector<std::byte> aligned(code.begin(), code.end());
  ModuleSource source{architecture, aligned};
  ImageReader reader;
  const auto twin = std::ranges::find(siblings, Architecture::spirv,
                                      [](const DeviceImage& image) { return image.entry.target.architecture; });
  if (twin != siblings.end()) source.spirv_fallback = [&] { return reader.read(*twin); };
  HFB_CHECK(device.load(source));
  return {};
}

Status examine_code_object(Bytes code, const CheckTarget& destination) {
  HFB_TRY(const CodeObjectHeader header, parse_code_object_header(code));
  if (header.version < kOldestCodeObjectVersion) return version_too_old(header);
  HFB_CHECK(check_code_object(code));
  if (header.version > destination.targets.newest_code_object) {
    // The runtime offers it all the same, and a driver may know more than it has told.
    if (destination.device) return ask_driver(*destination.device, Architecture::amdgcn, code, {});
    return version_too_new(header);
  }
  const Image actual{"", header.target};
  if (!rank_images({&actual, 1}, destination.targets).front().suits()) return target_differs(header);
  return {};
}

// What a backend would find on being offered an image whose target suits.
Status examine(const DeviceImage& image, Images siblings, const CheckTarget& destination) {
  if (image.awaits_linking) return {};
  ImageReader reader;
  HFB_TRY(const Bytes code, reader.read(image));
  const Architecture architecture = image.entry.target.architecture;
  if (architecture == Architecture::amdgcn) return examine_code_object(code, destination);
  // The rest of another model's image is for its own runtime to judge.
  if (image.kind != OffloadKind::hip && image.kind != OffloadKind::unknown) return {};
  if (architecture == Architecture::spirv) {
    HFB_CHECK(spirv::parse(code));
    return {};
  }
  return destination.device ? ask_driver(*destination.device, architecture, code, siblings) : Status();
}

std::string advise_for(OffloadKind model, std::span<const Verdict> verdicts, const CheckTarget& destination) {
  const bool is_amd = destination.kind == DeviceKind::amd_gpu;
  if (model == OffloadKind::sycl) {
    return concat("\n  Rebuild with -fsycl-targets=",
                  is_amd ? "amd_gpu_" + destination.targets.accepted.front().processor : "spir64", '.');
  }
  if (model == OffloadKind::openmp && !is_amd) return "\n  Rebuild with -fopenmp-targets=spirv64-intel.";
  return advise(verdicts, destination.kind, destination.targets);
}

Forecast forecast_one_state(Images images, const CheckTarget& destination) {
  std::vector<Image> entries;
  entries.reserve(images.size());
  for (const DeviceImage& image : images) entries.push_back(image.entry);

  Forecast outcome{.device = destination.name};
  std::vector<Verdict> verdicts = rank_images(entries, destination.targets);
  bool lacks_pack = false;
  for (Verdict& verdict : verdicts) {
    if (!verdict.suits()) break;
    const DeviceImage& image = images[static_cast<std::size_t>(verdict.image - entries.data())];
    if (outcome.chosen) {
      verdict.objection = "would run, but is a less exact match";
    } else if (const Status usable = examine(image, images, destination)) {
      outcome.chosen = &image;
    } else {
      const bool is_damaged = usable.error().code == Errc::damaged;
      outcome.is_damaged |= is_damaged;
      lacks_pack |= image.outlined && usable.error().code != Errc::image_rejected;
      verdict.objection = concat(is_damaged ? "damaged: " : "", usable.error().message);
    }
  }
  outcome.verdicts = list_verdicts(verdicts);
  if (!outcome.chosen && !lacks_pack)
    outcome.advice = advise_for(images.empty() ? OffloadKind::hip : images[0].kind, verdicts, destination);
  return outcome;
}

CheckTarget with_sramecc(CheckTarget destination, Feature state) {
  for (TargetId& target : destination.targets.accepted) target.sramecc = state;
  destination.name = printable(to_string(destination.targets.accepted.front()));
  return destination;
}

DeviceTargets amd_targets(TargetId target, unsigned newest_code_object) {
  if (!has_sramecc(target.processor)) target.sramecc = Feature::unsupported;
  if (target.xnack == Feature::any) target.xnack = has_xnack(target.processor) ? Feature::off : Feature::unsupported;
  DeviceTargets targets{{target}, newest_code_object};
  const AmdProcessor* processor = find_amd_processor(target.processor);
  if (processor && !processor->family.empty() && !target.is_generic() &&
      newest_code_object >= kFirstCodeObjectWithGenerics) {
    targets.accepted.emplace_back(target).processor = processor->family;
  }
  return targets;
}

}  // namespace

CheckTarget check_target(Device& device) {
  return {describe(device), device.info().kind, device.info().targets, &device};
}

Result<CheckTarget> check_target(const TargetId& target, unsigned newest_code_object) {
  const std::string name = printable(to_string(target));
  switch (target.architecture) {
    case Architecture::amdgcn: return CheckTarget{name, DeviceKind::amd_gpu, amd_targets(target, newest_code_object)};
    case Architecture::intel_gpu: return CheckTarget{name, DeviceKind::intel_gpu, {{target, {Architecture::spirv}}}};
    case Architecture::spirv: return CheckTarget{name, DeviceKind::cpu, {{target}}};
    case Architecture::amd_spirv:
    case Architecture::host:
    case Architecture::unknown: break;
  }
  return fail(Errc::invalid_argument, name,
              " is not a device that this runtime drives; name an AMD GPU, an Intel GPU or spirv");
}

Forecast forecast(Images images, const CheckTarget& destination) {
  const auto states_sramecc = [](const DeviceImage& image) {
    return image.entry.target.sramecc == Feature::on || image.entry.target.sramecc == Feature::off;
  };
  const bool stands_for_both =
      destination.kind == DeviceKind::amd_gpu && destination.targets.accepted.front().sramecc == Feature::any;
  if (!stands_for_both || std::ranges::none_of(images, states_sramecc)) return forecast_one_state(images, destination);

  Forecast off = forecast_one_state(images, with_sramecc(destination, Feature::off));
  Forecast on = forecast_one_state(images, with_sramecc(destination, Feature::on));
  if (!off.chosen) return off;
  if (!on.chosen) return on;
  if (on.chosen != off.chosen) off.chosen_with_sramecc = on.chosen;
  off.device = destination.name;
  return off;
}

}  // namespace hfb
