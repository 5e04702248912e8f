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

bool is_siblings(const Image& image, const CheckTarget& device) {
  return rank_images({&image, 1}, device.targets).front().is_for_sibling;
}

std::vector<std::size_t> used_by(const Payload& payload, std::span<const Image> entries, const CheckTarget& device) {
  std::vector<std::size_t> used = suitable(entries, device);
  // Only its driver can judge a native Intel image, which also needs the SPIR-V beside it.
  if (device.kind != DeviceKind::amd_gpu) return used;
  if (payload.is_described || used.size() <= 1) return used;

  // A better match that our runtime would pass over stays as well, since a vendor's may load it.
  // After a sibling's, so does AMD's SPIR-V, which is what AMD's runtime would take.
  const Image* chosen = forecast(payload.images, device).chosen;
  if (!chosen) return used;
  const auto worse = std::ranges::find(used, static_cast<std::size_t>(chosen - payload.images.data())) + 1;
  const auto goes = [&](std::size_t index) {
    return entries[index].target.architecture != Architecture::amd_spirv || !is_siblings(*chosen, device);
  };
  used.erase(std::remove_if(worse, used.end(), goes), used.end());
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
      const std::vector<std::size_t> used = used_by(payload, entries, state);
      for (const std::size_t index : used) stays[index] = device.has_code = true;
      if (!used.empty() && is_siblings(entries[used.front()], state) && is_siblings(entries[used.back()], state)) {
        device.sibling = entries[used.front()].target.processor;
      }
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

Keep::Served Keep::serve_from(std::span<const TargetId> targets) const {
  std::vector<Image> entries;
  for (const TargetId& target : targets) entries.push_back({"", target});
  Served served;
  for (const Named& device : devices_) {
    bool has_code = false;
    for (const CheckTarget& state : device.states) {
      const std::vector<std::size_t> best = suitable(entries, state);
      if (!best.empty()) served.processors.insert(targets[best.front()].processor);
      has_code |= !best.empty();
    }
    if (!has_code) served.devices_without_code.push_back(device.name);
  }
  return served;
}

std::vector<std::string> Keep::warnings() const {
  std::vector<std::string> warnings;
  for (const Named& device : devices_) {
    if (payloads_ > 0 && !device.has_code) warnings.push_back(concat("it has no code for ", device.name));
    if (device.sibling.empty()) continue;
    warnings.push_back(concat(device.name, " gets the code of ", printable(device.sibling),
                              ", which AMD's runtime loads there only under HSA_OVERRIDE_GFX_VERSION"));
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
