#include "tools/check/coverage.h"

#include <algorithm>
#include <iostream>
#include <map>

#include "runtime/choice/choose.h"
#include "runtime/choice/explain.h"
#include "tools/support/folder.h"
#include "tools/support/terminal.h"

namespace hfb::tool {
namespace {

constexpr std::size_t kMaxNamedMembers = 6;

std::string chosen_target(const Forecast& forecast) {
  if (!forecast.chosen) return {};
  const std::string first = printable(to_string(forecast.chosen->target));
  const Image* second = forecast.chosen_with_sramecc;
  return concat(first, second ? " or " + printable(to_string(second->target)) : "",
                forecast.chosen->awaits_linking ? " (for the device linker)" : "");
}

void add(Coverage& coverage, Forecast forecast, const CheckTarget& destination, std::string member) {
  ++coverage.total;
  if (!forecast.chosen) ++coverage.uncovered;
  if (forecast.chosen && rank_images({forecast.chosen, 1}, destination.targets).front().is_for_sibling) {
    coverage.sibling = printable(forecast.chosen->target.processor);
  }
  const std::string image = chosen_target(forecast);
  auto alike = std::ranges::find_if(coverage.outcomes, [&](const Outcome& other) {
    return other.image == image && other.verdicts == forecast.verdicts && other.device == forecast.device;
  });
  if (alike == coverage.outcomes.end()) {
    alike = coverage.outcomes.insert(alike, {image, forecast.is_damaged, std::move(forecast.device),
                                             std::move(forecast.verdicts), std::move(forecast.advice)});
  }
  alike->members.push_back(std::move(member));
}

// " in 2 of 111 fat binaries (4, 17)".
std::string share_of(const Outcome& outcome, std::size_t total) {
  const std::size_t count = outcome.members.size();
  if (total == 1) return {};
  if (count == total) return concat(outcome.image.empty() ? " in any of its " : " in all ", total, " fat binaries");
  std::vector<std::string> named = outcome.members;
  if (count > kMaxNamedMembers) {
    named.resize(kMaxNamedMembers);
    named.emplace_back("...");
  }
  return concat(" in ", count, " of ", total, " fat binaries (", join(named, ", "), ')');
}

}  // namespace

bool Coverage::is_damaged() const {
  return std::ranges::any_of(outcomes,
                             [](const Outcome& outcome) { return outcome.is_damaged && outcome.image.empty(); });
}

Coverage find_coverage(const OpenedFile& file, const CheckTarget& destination) {
  // DPC++ registers each target's images apart, and its runtime chooses among them all.
  struct Group {
    std::string member;
    std::vector<Image> images;
  };
  std::vector<Group> groups;
  std::map<std::string, std::size_t> sycl_groups;  // by archive member
  for (const FatBinary& binary : file.inventory.fat_binaries) {
    if (binary.problem) continue;
    const bool is_sycl = !binary.images.empty() && binary.images[0].kind == OffloadKind::sycl;
    const std::size_t index =
        is_sycl ? sycl_groups.try_emplace(binary.label, groups.size()).first->second : groups.size();
    if (index == groups.size()) {
      groups.push_back(
          {binary.label.empty() ? concat(&binary - file.inventory.fat_binaries.data()) : printable(binary.label)});
    }
    std::ranges::copy(binary.images, std::back_inserter(groups[index].images));
  }
  Coverage coverage;
  for (const Group& group : groups) add(coverage, forecast(group.images, destination), destination, group.member);
  return coverage;
}

void LibraryCoverage::add(const OpenedFile& file, const TargetId& target) {
  processors_.insert(target.processor);
  if (std::ranges::count(destination_->targets.accepted, target.processor, &TargetId::processor) == 0) return;
  Outcome outcome = find_coverage(file, *destination_).outcomes.front();
  // A library has files for each state of a feature, and opens only those for the device's.
  const TargetId& device = destination_->targets.accepted.front();
  const auto agree = [](Feature file, Feature actual) {
    return file == Feature::any || file == Feature::unsupported || file == actual;
  };
  const bool is_opened = agree(target.xnack, device.xnack) && agree(target.sramecc, device.sramecc);
  const Weight weight = !outcome.image.empty() ? Weight::suits
                        : outcome.is_damaged   ? Weight::damaged
                        : is_opened            ? Weight::rejected
                                               : Weight::for_other_features;
  if (decisive_ && weight <= weight_) return;
  weight_ = weight;
  outcome.verdicts = concat("\n  In ", shown(file.path.filename()), ':', outcome.verdicts);
  decisive_ = std::move(outcome);
}

Coverage LibraryCoverage::result() const {
  if (decisive_) return {{*decisive_}, 1, decisive_->image.empty() ? 1U : 0U};
  std::vector<std::string> processors(processors_.begin(), processors_.end());
  std::ranges::sort(processors, in_natural_order);
  Outcome outcome{.device = destination_->name, .members = {""}};
  outcome.verdicts = concat("\n  Its library picks files by the GPU's name, and has them for ",
                            printable(join(processors, ", ")), '.');
  if (destination_->kind == DeviceKind::amd_gpu) {
    const std::string& processor = destination_->targets.accepted.front().processor;
    outcome.advice =
        concat("\n  Rebuild that library for ", printable(processor), '.', advise_override(processor, processors));
  }
  return {{outcome}, 1, 1};
}

void print_coverage(const Path& path, const Coverage& coverage, bool with_verdicts) {
  for (const Outcome& outcome : coverage.outcomes) {
    std::cout << styled(Style::bold, shown(path)) << ' ';
    if (outcome.image.empty()) {
      std::cout << styled(Style::bad,
                          concat("has no ", outcome.is_damaged ? "intact " : "", "code for ", outcome.device))
                << share_of(outcome, coverage.total) << outcome.verdicts << outcome.advice << '\n';
    } else {
      std::cout << styled(Style::good, "has code for " + outcome.device) << share_of(outcome, coverage.total) << ": "
                << outcome.image << (with_verdicts ? outcome.verdicts : "") << '\n';
    }
  }
}

}  // namespace hfb::tool
