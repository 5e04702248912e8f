// Runs contestants side by side in fresh processes, and prints their medians and ratios.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/process.h"

namespace hfb::bench {

// A command that prints one sample as lines of "name value". The harness adds "wall_ms", the time of the whole command.
struct Contestant {
  std::string name;
  test::Command command;
  test::Environment environment;
};

using Medians = std::map<std::string, double>;

// The contestants take turns, so that a busy spell of the machine falls on all of them. A first round is discarded.
std::vector<Medians> measure(const std::vector<Contestant>& contestants, int runs);

// Three significant digits, and no exponent.
std::string rounded(double value);

struct Row {
  std::string label;
  std::string metric;
  std::string unit;
  // The target, if there is one. Of several, meeting any will do.
  std::optional<double> least_ratio;
  std::optional<double> most_ratio;
  std::optional<double> most_over_floor;  // the first contestant's figure over the last one's
};

// Prints a table in Markdown, and returns whether every target is met. The ratio is the second contestant's figure
// over the first's, so with ours first it says how many times better we are.
bool report(const std::string& title, const std::vector<Contestant>& contestants, const std::vector<Medians>& results,
            const std::vector<Row>& rows);

}  // namespace hfb::bench
