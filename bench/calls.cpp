// HIP's common calls on our runtime, AMD's and the floor: the host's time, and what each asks of the GPU and the
// driver.

#include <cmath>
#include <fstream>
#include <iostream>
#include <sstream>

#include "bench/harness.h"
#include "bench/suites.h"
#include "bench/workload.h"
#include "tests/runtime/libraries/on_gpu.h"
#include "tests/runtime/libraries/packages.h"

namespace hfb::bench {
namespace {

std::vector<Row> call_rows() {
  const std::pair<const char*, const char*> cases[] = {
      {"graph_instantiate", "Instantiate a graph of 1,000 kernels"},
      {"graph_update", "Update and launch it"},
      {"graph_launch", "Launch it"},
      {"malloc_small", "`hipMalloc` and `hipFree`, 4 KiB"},
      {"malloc_large", "The same, 64 MiB"},
      {"pool", "`hipMallocAsync`, a launch and `hipFreeAsync`"},
      {"pinned_short", "Upload 256 bytes, pinned"},
      {"pinned_long", "Upload 4 MiB, pinned"},
      {"pageable_short", "Upload 256 bytes, pageable"},
      {"pageable_long", "Upload 4 MiB, pageable"},
      {"download_short", "Download 256 bytes, pageable, and wait"},
      {"fill_short", "Fill 256 bytes"},
      {"fill_long", "Fill 4 MiB"},
      {"event_record", "Record an event"},
      {"event_query", "Query it"},
      {"cross_stream", "Launch and record, then wait and launch in another stream"},
      {"idle_wait", "Wait for an idle stream"},
      {"stream_create", "Create and destroy a stream"},
      {"pointer_query", "`hipPointerGetAttributes`"},
      {"two_threads", "Launch, while a second thread does"},
      {"module_load", "`hipModuleLoad` of a Tensile file"},
  };
  std::vector<Row> rows;
  for (const auto& [metric, label] : cases) {
    rows.push_back({.label = label, .metric = metric, .unit = "µs", .least_ratio = 2, .most_over_floor = 1.2});
    if (rows.back().metric == "graph_launch") rows.back() = {label, metric, "µs", 3};
  }
  return rows;
}

// The floor reads no bundle, so it is given the code object that lies compressed in Tensile's file.
struct TensileFile {
  test::TempDir folder;
  test::Path bundle = test::tensile_folder(test::package_libraries("librocblas5")) /
                      "TensileLibrary_Type_SS_Contraction_l_Ailk_Bljk_Cijk_Dijk_gfx906.co";  // an sgemm's

  TensileFile() { test::must_run({test::build_path("bin/hip-fatbin"), "extract", "-o", folder.path(), bundle}); }
  test::Path code_object() const { return std::filesystem::directory_iterator(folder.path())->path(); }
};

std::vector<Contestant> runtimes_calling(const TensileFile& tensile, test::Environment environment) {
  environment["SIM_EXECUTE"] = "0";
  const auto on = [&](test::Hip hip, const test::Path& module, const std::vector<test::Path>& libraries = {}) {
    return on_stack(test::Stack::rocr_7_2, {test::build_path("bench/hfb_calls_probe"), workload_library(1), module},
                    {.hip = hip, .environment = environment, .libraries = libraries});
  };
  return {{"hip-fatbin", on(test::Hip::ours, tensile.bundle)},
          {"AMD 7.2", on(test::Hip::amd, tensile.bundle)},
          {"Floor", on(test::Hip::ours, tensile.code_object(), {test::build_path("bench/floor")})}};
}

// How often a runtime makes this call depends on how long the simulator takes.
constexpr std::string_view kWaitForEvents = "ioctl number=0xc";

// For one call, the wait behind its batch included. A packet is one of AQL's, or a command for a copy engine.
struct Costs {
  double packets = 0, signals = 0, doorbells = 0, driver_calls = 0;

  void count(std::string_view line) {
    packets += line.starts_with("packet ") || line.starts_with("engine ");
    signals += line.ends_with(" signal=1") || line.starts_with("engine ");
    doorbells += line.starts_with("doorbell ");
    driver_calls += line.starts_with("ioctl ") && line != kWaitForEvents;
  }

  Costs over(double calls) const {
    const auto to_tenths = [&](double total) { return std::round(10 * total / calls) / 10; };
    return {to_tenths(packets), to_tenths(signals), to_tenths(doorbells), to_tenths(driver_calls)};
  }
};

std::map<std::string, Costs> read_costs(const test::Path& trace) {
  std::map<std::string, Costs> by_case;
  Costs total;
  std::ifstream file(trace);
  for (std::string line; std::getline(file, line);) {
    if (line == "begin") total = {};
    total.count(line);
    if (!line.starts_with("end ")) continue;
    std::string name;
    double calls = 0;
    std::istringstream(line.substr(line.find(' '))) >> name >> calls;
    by_case[name] = total.over(calls);
  }
  return by_case;
}

bool report_costs(const TensileFile& tensile) {
  const test::TempDir folder;
  const test::Path trace = folder / "trace";
  std::vector<std::map<std::string, Costs>> all;
  std::cout << "\nPackets / completion signals / calls to the kernel driver\n\n| Step |";
  for (const Contestant& runtime :
       runtimes_calling(tensile, {{"SIM_TRACE", trace}, {"SIM_TRACE_PACKETS", "1"}, {"SIM_TRACE_CALLS", "1"}})) {
    test::must_run(runtime.command);
    all.push_back(read_costs(trace));
    remove(trace);
    std::cout << ' ' << runtime.name << " |";
  }
  std::cout << " Target |\n|---|---|---|---|---|\n";
  bool all_met = true;
  for (const Row& row : call_rows()) {
    std::cout << "| " << row.label << " |";
    for (const auto& by_case : all) {
      const Costs& costs = by_case.at(row.metric);
      std::cout << ' ' << costs.packets << " / " << costs.signals << " / " << costs.driver_calls << " |";
    }
    const Costs& ours = all[0].at(row.metric);
    const bool rings_once = row.metric == "graph_launch";
    const bool is_met = ours.packets <= all[1].at(row.metric).packets && (!rings_once || ours.doorbells == 1);
    std::cout << " no more packets" << (rings_once ? ", one doorbell" : "") << (is_met ? " |\n" : " MISSED |\n");
    all_met &= is_met;
  }
  return all_met;
}

}  // namespace

bool calls(int runs) {
  const TensileFile tensile;
  const std::vector<Contestant> all = runtimes_calling(tensile, {});
  const bool is_fast = report("The host's time for each call", all, measure(all, std::min(runs, 7)), call_rows());
  return report_costs(tensile) && is_fast;
}

}  // namespace hfb::bench
