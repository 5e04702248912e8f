// Our runtime, AMD's and the floor, through the same steps on the same ROCr and simulator.

#include <unistd.h>

#include "bench/harness.h"
#include "bench/suites.h"
#include "bench/workload.h"
#include "runtime/base/text.h"

namespace hfb::bench {
namespace {

using test::build_path;

std::vector<Contestant> contestants(const std::string& library, const std::string& floor_steps) {
  const test::Environment environment = {
      {"LD_LIBRARY_PATH", build_path("rigs/amd-gpu")}, {"SIM_GPUS", "gfx906"}, {"SIM_EXECUTE", "0"}};
  const std::string probe = build_path("bench/hfb_start_up_probe");
  // Pages of a file that has not been written back yet would count as private and dirty.
  sync();
  return {{"hip-fatbin", {probe, build_path("lib/hip_fatbin/compat/libamdhip64.so.5"), library, "launch"}, environment},
          {"AMD 5.2.3", {probe, "libamdhip64.so.5", library, "launch"}, environment},
          {"Floor", {probe, build_path("bench/floor/libamdhip64.so.5"), library, floor_steps}, environment}};
}

std::vector<Row> all_rows() {
  return {{"Load the runtime", "load_ms", "ms", 5},
          {"Register", "register_ms", "ms", 20},
          {"Private memory for registering", "register_mib", "MiB", 10},
          {"First HIP call to first launch", "first_launch_ms", "ms", 30},
          {"First launch from another module", "next_module_ms", "ms", 4},
          {"Each later launch", "launch_us", "µs", 2.5},
          {"Unregister", "unregister_ms", "ms", 100},
          {"Private memory after launching", "total_mib", "MiB", 5}};
}

std::vector<Row> without_targets(std::vector<Row> rows) {
  for (Row& row : rows) row.least_ratio.reset();
  return rows;
}

bool run_generated(int fat_binaries, int runs, const std::vector<Row>& rows) {
  const std::vector<Contestant> all = contestants(workload_library(fat_binaries), "launch");
  return report(concat(fat_binaries, " fat binaries of ", kKernelsPerFatBinary, " kernels"), all, measure(all, runs),
                rows);
}

}  // namespace

bool start_up(int runs) { return run_generated(1000, runs, all_rows()); }

// AMD's library is linked to ROCr and pays for loading it in its first step. We and the floor pay in the first call.
bool start_up_rocr_loaded(int runs) {
  std::vector<Contestant> all = contestants(workload_library(1000), "launch");
  for (Contestant& contestant : all) contestant.environment["LD_PRELOAD"] = "libhsa-runtime64.so.1";
  return report("1000 fat binaries, with ROCr loaded beforehand", all, measure(all, runs),
                {{"First HIP call to first launch", "first_launch_ms", "ms"}});
}

bool start_up_small(int runs) { return run_generated(100, runs, without_targets(all_rows())); }

// AMD's runtime needs about a minute to unregister this one.
bool start_up_large(int runs) { return run_generated(10000, std::min(runs, 3), without_targets(all_rows())); }

bool start_up_growth(int runs) {
  constexpr int kBase = 1000;
  constexpr int kFactor = 10;
  std::vector<Contestant> sizes;
  for (const int fat_binaries : {kBase, kBase * kFactor}) {
    sizes.push_back(contestants(workload_library(fat_binaries), "launch").front());
    sizes.back().name = concat(fat_binaries, " fat binaries");
  }
  std::vector<Row> rows = without_targets(all_rows());
  for (Row& row : rows) row.most_ratio = kFactor;
  return report("Growth of hip-fatbin's own figures", sizes, measure(sizes, runs), rows);
}

bool start_up_rocrand(int runs) {
  // The floor has no allocator and knows one kernel of each fat binary, so it only registers.
  const std::vector<Contestant> all = contestants("librocrand.so.1", "register");
  std::vector<Row> rows = without_targets(all_rows());
  std::erase_if(rows, [](const Row& row) { return row.metric == "next_module_ms" || row.metric == "launch_us"; });
  return report("rocRAND", all, measure(all, runs), rows);
}

}  // namespace hfb::bench
