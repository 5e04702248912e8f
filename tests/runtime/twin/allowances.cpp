#include "tests/runtime/twin/allowances.h"

#include <fnmatch.h>

#include <algorithm>
#include <stdexcept>

#include "runtime/base/text.h"

namespace hfb::test {
namespace {

void expand_braces(std::string_view pattern, std::vector<std::string>& patterns) {
  const std::size_t open = pattern.find('{');
  const std::size_t close = pattern.find('}', open);
  if (close == pattern.npos) {
    patterns.emplace_back(pattern);
    return;
  }
  for (const std::string_view choice : split(pattern.substr(open + 1, close - open - 1), ',')) {
    expand_braces(concat(pattern.substr(0, open), choice, pattern.substr(close + 1)), patterns);
  }
}

std::vector<std::string> patterns_in(std::string_view cell) {
  std::vector<std::string> patterns;
  const std::vector<std::string_view> parts = split(cell, '`');
  for (std::size_t span = 1; span < parts.size(); span += 2) expand_braces(parts[span], patterns);
  return patterns;
}

bool matches(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool matches_any(const std::vector<std::string>& patterns, const std::string& text) {
  return patterns.empty() || std::ranges::any_of(patterns, [&](const auto& pattern) { return matches(pattern, text); });
}

}  // namespace

bool Allowance::admits(const Difference& difference) const {
  return matches(probes, difference.probe) && matches_any(amd, difference.amd) && matches_any(ours, difference.ours);
}

std::vector<Allowance> read_allowances(std::string_view page) {
  std::vector<Allowance> allowances;
  bool in_table = false;
  for (const std::string_view line : split(page, '\n')) {
    const bool is_heading = line.starts_with("| Probes |");
    in_table = is_heading || (in_table && line.starts_with('|'));
    if (!in_table || is_heading || line.starts_with("|-")) continue;
    const std::vector<std::string_view> cells = split(line.substr(1), '|');
    if (cells.size() < 4 || cells[3].find_first_not_of(' ') == line.npos) {
      throw std::runtime_error(concat("this row gives no reason: ", line));
    }
    for (std::string& probes : patterns_in(cells[0])) {
      allowances.push_back({std::move(probes), patterns_in(cells[1]), patterns_in(cells[2])});
    }
  }
  return allowances;
}

}  // namespace hfb::test
