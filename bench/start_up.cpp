// Our runtime, AMD's and the floor, through the same steps on the same ROCr and simulator.

#include <unistd.h>

#include "bench/harness.h"
#include "bench/suites.h"
#include "bench/workload.h"
#include "runtime/base/text.h"
#include "tests/support/stacks.h"

namespace hfb::bench {
namespace {

using test::build_path;

constexpr test::Stack kStack = test::Stack::rocr_7_2;

// The round that the harness discards fills the cache in which AMD's runtime keeps its compiled copy kernels.
std::vector<Contestant> contestants(const test::Path& library, const std::vector<test::Path>& preload = {}) {
  if (const auto reason = why_unavailable(kStack, test::Hip::amd)) throw std::runtime_error(*reason);
  const auto probe = [&](const test::Path& runtime, test::Hip hip) {
    return on_stack(kStack, {build_path("bench/hfb_start_up_probe"), runtime, library, "launch"},
                    {.hip = hip, .environment = {{"SIM_EXECUTE", "0"}}, .preload = preload});
  };
  // Pages of a file that has not been written back yet would count as private and dirty.
  sync();
  return {{"hip-fatbin", probe(build_path("lib/hip_fatbin/compat/libamdhip64.so.7"), test::Hip::ours)},
          {"AMD 7.2", probe(amd_hip_library(kStack), test::Hip::amd)},
          {"Floor", probe(build_path("bench/floor/libamdhip64.so.7"), test::Hip::ours)}};
}

std::vector<Row> all_rows() {
  return {
      {"Load the runtime", "load_ms", "ms", 10},
      {"Register", "register_ms", "ms", 40},
      {"Private memory for registering", "register_mib", "MiB", 100},
      {.label = "First HIP call to first launch", .metric = "first_launch_ms", .unit = "ms", .most_over_floor = 1.05},
      {.label = "First launch from another module", .metric = "next_module_ms", .unit = "ms", .most_over_floor = 1.2},
      {"Each later launch", "launch_us", "µs", 10},
      {"Unregister", "unregister_ms", "ms", 20},
      {"Private memory after launching", "total_mib", "MiB", 5}};
}

std::vector<Row> without_targets(std::vector<Row> rows) {
  for (Row& row : rows) row.least_ratio = row.most_over_floor = std::nullopt;
  return rows;
}

bool run_generated(int fat_binaries, int runs, const std::vector<Row>& rows) {
  const std::vector<Contestant> all = contestants(workload_library(fat_binaries));
  return report(concat(fat_binaries, " fat binaries of ", kKernelsPerFatBinary, " kernels"), all, measure(all, runs),
                rows);
}

}  // namespace

bool start_up(int runs) { return run_generated(1000, runs, all_rows()); }

// AMD's library is linked to ROCr and pays for loading it in its first step. We and the floor pay in the first call.
bool start_up_rocr_loaded(int runs) {
  const std::vector<Contestant> all =
      contestants(workload_library(1000), {stack_libraries(kStack) / "libhsa-runtime64.so.1"});
  return report("1000 fat binaries, with ROCr loaded beforehand", all, measure(all, runs),
                {{"First HIP call to first launch", "first_launch_ms", "ms"}});
}

bool start_up_small(int runs) { return run_generated(100, runs, without_targets(all_rows())); }

bool start_up_large(int runs) { return run_generated(10000, std::min(runs, 3), without_targets(all_rows())); }

bool start_up_growth(int runs) {
  constexpr int kBase = 1000;
  constexpr int kFactor = 10;
  std::vector<Contestant> sizes;
  for (const int fat_binaries : {kBase, kBase * kFactor}) {
    sizes.push_back(contestants(workload_library(fat_binaries)).front());
    sizes.back().name = concat(fat_binaries, " fat binaries");
  }
  std::vector<Row> rows = without_targets(all_rows());
  for (Row& row : rows) row.most_ratio = kFactor;
  return report("Growth of hip-fatbin's own figures", sizes, measure(sizes, runs), rows);
}

bool start_up_rocrand(int runs) {
  std::vector<Contestant> all = contestants(stack_libraries(kStack) / "librocrand.so.1");
  all.pop_back();  // the floor lacks most of what a real library imports
  std::vector<Row> rows = without_targets(all_rows());
  std::erase_if(rows, [](const Row& row) { return row.metric == "next_module_ms" || row.metric == "launch_us"; });
  return report("rocRAND", all, measure(all, runs), rows);
}

}  // namespace hfb::bench
