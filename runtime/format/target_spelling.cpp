#include "runtime/format/target_spelling.h"

#include <algorithm>
#include <numeric>

#include "runtime/format/amdgpu/processors.h"
#include "runtime/format/bundle/bundle.h"
#include "runtime/format/image.h"

namespace hfb {
namespace {

constexpr std::string_view kAmdTriple = "amdgcn-amd-amdhsa--";
constexpr std::string_view kPortableNames[] = {"spirv", "spirv64", "spir64", "cpu"};

// As ocloc names them.
constexpr std::string_view kIntelProcessors[] = {
    "bdw",   "skl",     "kbl",     "cfl",     "apl",   "bxt", "glk",   "whl",   "aml",   "cml",
    "icllp", "lkf",     "ehl",     "jsl",     "tgllp", "rkl", "adl-s", "adl-p", "adl-n", "dg1",
    "dg2",   "acm-g10", "acm-g11", "acm-g12", "pvc",   "mtl", "arl",   "bmg",   "lnl",   "ptl"};

bool is_among(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

// The number of letters to add, drop, change or swap.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> before(to.size() + 1);
  std::vector<std::size_t> previous(to.size() + 1);
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    std::swap(before, previous);
    std::swap(previous, row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (from[i - 1] != to[j - 1])});
      const bool swapped = i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1];
      if (swapped) row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row.back();
}

// The nearest of the names, if it is near at all. Of two as near, one with the same letters wins.
std::string suggest(std::string_view typed, const std::vector<std::string_view>& names) {
  constexpr std::size_t kLongestNearName = 32;  // the work grows with the length
  if (typed.size() > kLongestNearName) return {};
  const auto score = [&](std::string_view name) {
    return std::pair(edit_distance(typed, name), !std::ranges::is_permutation(typed, name));
  };
  const std::string_view best = std::ranges::min(names, {}, score);
  return score(best).first <= std::max<std::size_t>(1, best.size() / 2) ? concat(" Did you mean ", best, '?') : "";
}

Error unknown_processor(std::string_view name) {
  return fail(
      Errc::invalid_argument, unknown_target_note(name),
      name.starts_with("gfx") ? concat(" For a newer processor, write ", kAmdTriple, printable(name), '.') : "");
}

Result<TargetId> parse_amd(std::string_view id) {
  const std::vector<std::string_view> parts = split(id, ':');
  TargetId target{Architecture::amdgcn, std::string(parts[0])};
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const bool is_xnack = part == "xnack+" || part == "xnack-";
    if (!is_xnack && part != "sramecc+" && part != "sramecc-") {
      return fail(Errc::invalid_argument, "'", printable(part), "' is not a feature with its sign.",
                  suggest(part, {"xnack+", "xnack-", "sramecc+", "sramecc-"}));
    }
    const std::string_view name = part.substr(0, part.size() - 1);
    if (!(is_xnack ? has_xnack : has_sramecc)(target.processor)) {
      return fail(Errc::invalid_argument, target.processor, " has no ", name, " feature");
    }
    Feature& feature = is_xnack ? target.xnack : target.sramecc;
    if (feature != Feature::any) return fail(Errc::invalid_argument, "'", printable(id), "' states ", name, " twice");
    feature = part.ends_with('+') ? Feature::on : Feature::off;
  }
  return target;
}

}  // namespace

std::string unknown_target_note(std::string_view name) {
  std::vector<std::string_view> names = {"spirv", "amdgcnspirv"};
  for (const AmdProcessor& processor : amd_processors()) names.push_back(processor.name);
  names.insert(names.end(), std::begin(kIntelProcessors), std::end(kIntelProcessors));
  const std::string suggestion = suggest(name, names);
  return concat("'", printable(name), "' is not a known target.",
                suggestion.empty() ? " Targets look like gfx906, gfx90a:xnack+, tgllp or spirv." : suggestion);
}

Result<TargetId> parse_typed_target(std::string_view typed) {
  if (typed.size() > kMaxEntryIdLength) return fail(Errc::invalid_argument, "the target is too long");
  std::string lower(typed);
  for (char& letter : lower) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  std::string_view text = lower;
  if (const std::size_t dash = text.find('-'); dash != text.npos && parse_offload_kind(text) != OffloadKind::unknown) {
    text.remove_prefix(dash + 1);
  }
  // DPC++'s names for the same processors.
  for (const std::string_view prefix : {"amd_gpu_", "intel_gpu_"}) {
    if (text.starts_with(prefix)) text.remove_prefix(prefix.size());
  }

  if (is_among(kPortableNames, text)) return TargetId{Architecture::spirv};
  if (text == "amdgcnspirv") return TargetId{Architecture::amd_spirv};
  if (is_among(kIntelProcessors, text)) return TargetId{Architecture::intel_gpu, std::string(text)};
  if (const std::size_t dash = text.find("-gfx"); is_amd_triple(text) && dash != text.npos) {
    return parse_amd(text.substr(dash + 1));
  }
  const std::string_view processor = text.substr(0, text.find(':'));
  if (find_amd_processor(processor)) return parse_amd(text);
  const bool is_triple = std::ranges::count(processor, '-') >= 2 && !text.starts_with("gfx");
  if (is_triple || text.starts_with("spir64_")) return parse_target(text);
  return unknown_processor(processor);
}

}  // namespace hfb
