#include "runtime/inspect/forecast.h"

#include <algorithm>

#include "runtime/choice/explain.h"
#include "runtime/choice/loader.h"
#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/amdgpu/processors.h"
#include "runtime/format/spirv/image.h"
#include "runtime/format/spirv/module.h"
#include "runtime/format/target_spelling.h"

namespace hfb {
namespace {

using Images = std::span<const Image>;

Status ask_driver(Device& device, const Image& image, Images siblings) {
  HFB_CHECK(load_image(image, siblings, Purpose::load_copy, device));
  return {};
}

Status examine_code_object(const Image& image, Bytes code, const CheckTarget& destination) {
  HFB_TRY(const CodeObjectHeader header, check_code_object(code));
  if (header.version > destination.targets.newest_code_object) {
    // The runtime offers it all the same, and a driver may know more than it has told.
    if (destination.device) return ask_driver(*destination.device, image, {});
    return version_too_new(header);
  }
  const Image actual{"", header.target};
  if (!rank_images({&actual, 1}, destination.targets).front().suits()) return target_differs(header);
  return {};
}

// What a backend would find on being offered an image whose target suits.
Status examine(const Image& image, Images siblings, const CheckTarget& destination) {
  if (image.awaits_linking) return {};
  HFB_TRY(const ImageBytes code, ImageFetcher().fetch(image));
  const Architecture architecture = image.target.architecture;
  if (architecture == Architecture::amdgcn) return examine_code_object(image, code.bytes, destination);
  // The rest of another model's image is for its own runtime to judge.
  if (!image.is_hip()) return {};
  if (architecture == Architecture::spirv) {
    HFB_CHECK(spirv::parse(code.bytes));
    return {};
  }
  if (architecture == Architecture::amd_spirv) HFB_CHECK(measure_spirv(code.bytes));
  return destination.device ? ask_driver(*destination.device, image, siblings) : Status();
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
  const Choice choice = choose_image(images, destination.targets,
                                     [&](const Image& image) { return examine(image, images, destination); });
  Forecast outcome{choice.chosen, nullptr, choice.is_damaged, destination.name, list_verdicts(choice.verdicts)};
  if (!choice.chosen && !choice.lacks_file && !choice.obstacle) {
    outcome.advice = advise_for(images.empty() ? OffloadKind::hip : images[0].kind, choice.verdicts, destination);
  }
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
  targets.accepted.push_back({Architecture::amd_spirv});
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
  const auto states_sramecc = [](const Image& image) {
    return image.target.sramecc == Feature::on || image.target.sramecc == Feature::off;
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
