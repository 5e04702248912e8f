// Ten times the allocations, streams and pending frees, on each backend.
#include <iostream>

#include "bench/harness.h"
#include "bench/suites.h"
#include "runtime/base/text.h"
#include "tests/support/backends.h"

namespace hfb::bench {

bool scaling(int runs) {
  constexpr double kMostGrowth = 12;
  constexpr int kFewer = 1000;
  constexpr int kMostRuns = 7;
  std::vector<Row> rows;
  std::vector<Medians> results(2);
  for (const test::TestBackend backend : test::kAllBackends) {
    if (const auto reason = why_unavailable(backend)) {
      std::cout << '\n' << backend_name(backend) << " is left out: " << *reason << '\n';
      continue;
    }
    test::Environment environment = backend_environment(backend);
    environment.erase("ZE_ENABLE_VALIDATION_LAYER");
    for (const std::string what : {"allocations", "streams", "frees"}) {
      const auto with = [&](int count) {
        return Contestant{"", {test::build_path("bench/hfb_scaling_probe"), what, std::to_string(count)}, environment};
      };
      const std::vector<Medians> pair = measure({with(kFewer), with(10 * kFewer)}, std::min(runs, kMostRuns));
      for (const auto& [metric, label, unit] : {std::tuple{"time_ms", "time", "ms"}, {"heap_mib", "memory", "MiB"}}) {
        const std::string name = concat('`', backend_name(backend), "`: ", what, ", ", label);
        rows.push_back({.label = name, .metric = name, .unit = unit, .most_ratio = kMostGrowth});
        for (std::size_t side = 0; side < pair.size(); ++side) results[side][name] = pair[side].at(metric);
      }
    }
  }
  return report("Ten times as many", {{"1,000"}, {"10,000"}}, results, rows);
}

}  // namespace hfb::bench
