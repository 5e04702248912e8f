#include "runtime/choice/choose.h"

#include <algorithm>
#include <tuple>

#include "runtime/format/amdgpu/processors.h"

namespace hfb {
namespace {

bool is_stated(Feature feature) { return feature == Feature::on || feature == Feature::off; }
std::string_view on_or_off(Feature feature) { return feature == Feature::on ? "on" : "off"; }

std::string feature_objection(const TargetId& image, const TargetId& device) {
  std::vector<std::string> objections;
  const auto compare = [&](std::string_view name, Feature needed, Feature actual) {
    if (!is_stated(needed) || needed == actual || actual == Feature::any) return;
    objections.push_back(concat("needs ", name, ' ', on_or_off(needed), ", and the device has ",
                                is_stated(actual) ? concat("it ", on_or_off(actual)) : concat("no ", name)));
  };
  compare("sramecc", image.sramecc, device.sramecc);
  compare("xnack", image.xnack, device.xnack);
  return join(objections, "; ");
}

bool same_processor(const TargetId& image, const TargetId& device) {
  return image.architecture == device.architecture && image.architecture != Architecture::unknown &&
         (image.processor == device.processor || image.processor.empty() || device.processor.empty());
}

std::string_view family_of(const TargetId& target) {
  const AmdProcessor* processor = find_amd_processor(target.processor);
  return processor ? processor->family : std::string_view();
}

std::string_view processor_objection(const TargetId& image, const TargetId& device) {
  const bool related = !family_of(image).empty() && family_of(image) == family_of(device);
  if (image.is_generic()) {
    return related ? "generic code, which this driver does not offer to load" : "generic code for another family";
  }
  return related ? "another processor (same family)" : "another processor";
}

std::string_view foreign_objection(const TargetId& image, const TargetId& device) {
  switch (image.architecture) {
    case Architecture::amdgcn:
    case Architecture::intel_gpu:
      if (image.architecture == device.architecture) return processor_objection(image, device);
      return image.architecture == Architecture::amdgcn ? "code for an AMD GPU" : "code for an Intel GPU";
    case Architecture::amd_spirv: return "SPIR-V for an AMD GPU";
    case Architecture::spirv: return "SPIR-V, which this device's driver does not take";
    case Architecture::host: return "host code";
    case Architecture::unknown: break;
  }
  return "an unknown target";
}

struct Ranked {
  Verdict verdict;
  std::size_t preference;  // twice the index of the accepted target, which leaves places between; past the end if none
  int unstated_features;
  std::string name;

  auto key() const { return std::tie(preference, unstated_features, name, verdict.image->id); }
};

Ranked judge(const Image& image, const DeviceTargets& device) {
  const TargetId& target = image.target;
  std::string objection(foreign_objection(target, device.accepted.front()));
  const int unstated = !is_stated(target.sramecc) + !is_stated(target.xnack);
  for (std::size_t index = 0; index < device.accepted.size(); ++index) {
    if (!same_processor(target, device.accepted[index])) continue;
    objection = feature_objection(target, device.accepted[index]);
    if (objection.empty()) return {{&image}, 2 * index, unstated, to_string(target)};
  }
  const TargetId& own = device.accepted.front();
  if (target.architecture == Architecture::amdgcn && are_siblings(target.processor, own.processor)) {
    objection = feature_objection(target, own);
    const auto native = std::ranges::count(device.accepted, Architecture::amdgcn, &TargetId::architecture);
    if (objection.empty())
      return {{&image, "", true}, 2 * static_cast<std::size_t>(native) - 1, unstated, to_string(target)};
  }
  return {{&image, std::move(objection)}, 2 * device.accepted.size(), 0, to_string(target)};
}

}  // namespace

std::vector<Verdict> rank_images(std::span<const Image> images, const DeviceTargets& device) {
  std::vector<Ranked> ranked;
  for (const Image& image : images) ranked.push_back(judge(image, device));
  std::ranges::stable_sort(ranked, {}, &Ranked::key);
  std::vector<Verdict> verdicts;
  verdicts.reserve(ranked.size());
  for (Ranked& entry : ranked) verdicts.push_back(std::move(entry.verdict));
  return verdicts;
}

Choice choose_image(std::span<const Image> images, const DeviceTargets& device,
                    const std::function<Status(const Image&)>& offer) {
  Choice choice{.verdicts = rank_images(images, device)};
  for (Verdict& verdict : choice.verdicts) {
    if (!verdict.suits()) break;
    if (choice.chosen || choice.obstacle) {
      verdict.objection = choice.chosen ? "would run, but is a less exact match" : "not tried";
    } else if (const Status taken = offer(*verdict.image)) {
      choice.chosen = verdict.image;
    } else {
      const Errc code = taken.error().code;
      verdict.objection = concat(code == Errc::damaged ? "damaged: " : "", taken.error().message);
      choice.is_damaged |= code == Errc::damaged;
      choice.lacks_file |= code != Errc::image_rejected && verdict.image->is_elsewhere();
      if (code != Errc::damaged && code != Errc::image_rejected && code != Errc::file) choice.obstacle = taken.error();
    }
  }
  return choice;
}

}  // namespace hfb
