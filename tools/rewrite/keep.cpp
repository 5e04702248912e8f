#include "tools/rewrite/keep.h"

#include <algorithm>

#include "runtime/choice/choose.h"
#include "runtime/format/target_spelling.h"
#include "tools/support/terminal.h"

namespace hfb::tool {
namespace {

// The indexes of the entries that suit the device, best first.
std::vector<std::size_t> suitable(std::span<const Image> entries, const CheckTarget& device) {
  std::vector<std::size_t> indexes;
  for (const Verdict& verdict : rank_images(entries, device.targets)) {
    if (verdict.suits()) indexes.push_back(static_cast<std::size_t>(verdict.image - entries.data()));
  }
  return indexes;
}

std::vector<std::size_t> used_by(const Payload& payload, std::span<const Image> entries, const CheckTarget& device) {
  std::vector<std::size_t> used = suitable(entries, device);
  // Only its driver can judge a native Intel image, which also needs the SPIR-V beside it.
  if (device.kind != DeviceKind::amd_gpu) return used;
  if (payload.is_described || used.size() <= 1) return used;

  // A better match that our runtime would pass over stays as well, since a vendor's may load it.
  if (const Image* chosen = forecast(payload.images, device).chosen) {
    used.erase(std::ranges::find(used, static_cast<std::size_t>(chosen - payload.images.data())) + 1, used.end());
  }
  return used;
}

}  // namespace

Result<Keep> Keep::parse(const std::vector<std::string>& targets) {
  Keep keep;
  for (const std::string& typed : targets) {
    HFB_TRY(TargetId target, parse_typed_target(typed));
    HFB_TRY(const CheckTarget whole, check_target(target));
    Named& device = keep.devices_.emplace_back(Named{whole.name, {whole}});
    if (whole.kind != DeviceKind::amd_gpu || whole.targets.accepted.front().sramecc != Feature::any) continue;
    device.states.clear();
    for (const Feature state : {Feature::off, Feature::on}) {
      target.sramecc = state;
      HFB_TRY(device.states.emplace_back(), check_target(target));
    }
  }
  return keep;
}

void Keep::filter(Payload& payload) {
  if (devices_.empty() || payload.images.empty()) return;
  const std::vector<Image>& entries = payload.is_described ? payload.contents : payload.images;

  // No name stands for the host's CPU or another vendor's GPU, so leaving one out does not ask for its code to go.
  std::vector<bool> stays(entries.size());
  for (std::size_t index = 0; index < entries.size(); ++index) {
    stays[index] = entries[index].target.architecture == Architecture::unknown;
  }
  for (Named& device : devices_) {
    for (const CheckTarget& state : device.states) {
      for (const std::size_t index : used_by(payload, entries, state)) stays[index] = device.has_code = true;
    }
  }

  ++payloads_;
  if (payload.is_described) {
    if (!stays.empty() && std::ranges::count(stays, true) == 0) payload.images.clear();
    return;
  }
  std::vector<Image> kept;
  for (std::size_t index = 0; index < stays.size(); ++index) {
    if (stays[index]) kept.push_back(std::move(payload.images[index]));
  }
  payload.images = std::move(kept);
  ++bundles_;
  if (payload.images.empty()) ++emptied_;
}

std::set<std::string> Keep::processors_among(std::span<const TargetId> targets) const {
  std::vector<Image> entries;
  for (const TargetId& target : targets) entries.push_back({"", target});
  std::set<std::string> processors;
  for (const Named& device : devices_) {
    for (const CheckTarget& state : device.states) {
      const std::vector<std::size_t> best = suitable(entries, state);
      if (!best.empty()) processors.insert(targets[best.front()].processor);
    }
  }
  return processors;
}

std::vector<std::string> Keep::warnings() const {
  std::vector<std::string> warnings;
  for (const Named& device : devices_) {
    if (payloads_ > 0 && !device.has_code) warnings.push_back(concat("it has no code for ", device.name));
  }
  if (emptied_ > 0) warnings.push_back(emptied());
  return warnings;
}

std::string Keep::emptied() const {
  if (emptied_ == 0) return {};
  return concat("--keep leaves no image in ", emptied_, " of ", counted(bundles_, "fat binary", "fat binaries"),
                ", whose kernels cannot be launched");
}

}  // namespace hfb::tool
