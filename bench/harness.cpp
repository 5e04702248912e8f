#include "bench/harness.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <sstream>

#include "runtime/base/text.h"

namespace hfb::bench {
namespace {

using Samples = std::map<std::string, std::vector<double>>;

void take_sample(const Contestant& contestant, Samples& samples) {
  const auto start = std::chrono::steady_clock::now();
  std::istringstream lines(test::must_run(contestant.command, {contestant.environment}));
  samples["wall_ms"].push_back(
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  std::string name;
  for (double value = 0; lines >> name >> value;) samples[name].push_back(value);
}

}  // namespace

std::string rounded(double value) {
  std::ostringstream text;
  text.precision(value == 0 ? 0 : std::clamp(2 - static_cast<int>(std::floor(std::log10(std::abs(value)))), 0, 3));
  text << std::fixed << value;
  return text.str();
}

std::vector<Medians> measure(const std::vector<Contestant>& contestants, int runs) {
  std::vector<Samples> samples(contestants.size());
  for (int round = 0; round <= runs; ++round) {
    for (std::size_t index = 0; index < contestants.size(); ++index) {
      take_sample(contestants[index], samples[index]);
      if (round == 0) samples[index].clear();
    }
  }
  std::vector<Medians> results(contestants.size());
  for (std::size_t index = 0; index < contestants.size(); ++index) {
    for (auto& [name, values] : samples[index]) {
      std::ranges::sort(values);
      results[index][name] = values[values.size() / 2];
    }
  }
  return results;
}

bool report(const std::string& title, const std::vector<Contestant>& contestants, const std::vector<Medians>& results,
            const std::vector<Row>& rows) {
  std::cout << "\n" << title << "\n\n| Step |";
  for (const Contestant& contestant : contestants) std::cout << ' ' << contestant.name << " |";
  std::cout << " Ratio | Target |\n|---|";
  for (std::size_t column = 0; column < contestants.size() + 2; ++column) std::cout << "---|";

  bool all_met = true;
  for (const Row& row : rows) {
    std::cout << "\n| " << row.label << " |";
    for (const Medians& medians : results) {
      const auto found = medians.find(row.metric);
      std::cout << ' ' << (found == medians.end() ? "" : rounded(found->second) + ' ' + row.unit) << " |";
    }
    const double ratio = results[1].at(row.metric) / results[0].at(row.metric);
    std::cout << ' ' << (std::isfinite(ratio) ? rounded(ratio) + 'x' : "") << " |";
    std::vector<std::string> targets;
    bool is_met = !row.least_ratio && !row.most_ratio && !row.most_over_floor;
    const auto judge = [&](const char* before, double limit, const char* after, bool holds) {
      targets.push_back((std::ostringstream() << before << limit << after).str());
      is_met |= holds;
    };
    if (row.least_ratio) judge("", *row.least_ratio, "x", ratio >= *row.least_ratio);
    if (row.most_ratio) judge("at most ", *row.most_ratio, "x", ratio <= *row.most_ratio);
    if (row.most_over_floor) {
      judge("at most ", *row.most_over_floor, "x the floor",
            results.front().at(row.metric) <= *row.most_over_floor * results.back().at(row.metric));
    }
    std::cout << ' ' << join(targets, ", or ") << (is_met ? " |" : " MISSED |");
    all_met &= is_met;
  }
  std::cout << '\n' << std::flush;
  return all_met;
}

}  // namespace hfb::bench
