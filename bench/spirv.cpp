// The two SPIR-V backends: a queued launch beside the driver's own, and a start with and without the module cache.

#include <iostream>

#include "bench/harness.h"
#include "bench/suites.h"
#include "tests/support/backends.h"
#include "tests/support/intel_chips.h"

namespace hfb::bench {
namespace {

using test::TestBackend;

constexpr double kMostOverhead = 1.2;

struct Driver {
  std::string title;
  TestBackend backend;
  test::Environment environment;
  bool captures = false;
};

std::vector<Driver> drivers(const test::Path& cache) {
  std::vector<Driver> all = {
      {"the CPU engine", TestBackend::opencl, backend_environment(TestBackend::opencl)},
      {"the Level Zero test driver", TestBackend::level_zero, backend_environment(TestBackend::level_zero)}};
  if (!why_unavailable(test::Stack::intel)) {
    all.push_back({"Intel's current driver, playing an Arc B card", TestBackend::level_zero, {}, true});
  }
  for (Driver& driver : all) {
    // Validation would add the same to both sides, and so flatter the ratio.
    driver.environment.erase("ZE_ENABLE_VALIDATION_LAYER");
    driver.environment["HIP_FATBIN_CACHE_DIR"] = cache;
  }
  return all;
}

// `cache` is null for the driver's own.
Contestant contestant_on(const Driver& driver, const std::string& name, const test::Command& command,
                         const char* cache) {
  test::Environment environment = driver.environment;
  if (cache) environment["HIP_FATBIN_CACHE_DIR"] = cache;
  if (driver.captures) return {name, test::on_intel_chip("bmg", command, environment)};
  return {name, command, environment};
}

// Runs `measure_on` for each driver, with a function that makes a contestant for one route of the probe.
bool on_each_driver(const auto& measure_on) {
  if (const auto reason = why_unavailable(TestBackend::level_zero)) {
    std::cout << "\nThe SPIR-V backends are left out: " << *reason << '\n';
    return true;
  }
  const test::TempDir folder;
  const test::Path bundle = folder / "kernel.hipfb";
  test::must_run({test::build_path("bin/hip-fatbin"), "cc", "-B", test::toolchain_folder(), "--offload-device-only",
                  test::source_path("bench/spirv_kernel.hip"), "-o", bundle});
  bool all_met = true;
  for (const Driver& driver : drivers(folder / "cache")) {
    all_met &= measure_on(driver, [&](const std::string& name, const std::string& route, const char* cache = nullptr) {
      return contestant_on(driver, name, {test::build_path("bench/hfb_spirv_probe"), route, bundle}, cache);
    });
  }
  return all_met;
}

}  // namespace

bool spirv_launch(int runs) {
  return on_each_driver([&](const Driver& driver, const auto& contestant) {
    // Capturing a launch takes hundreds of microseconds, which would hide any overhead.
    if (driver.captures) return true;
    // The driver goes first, so that the ratio is what the runtime multiplies its cost by.
    const std::vector all = {contestant("Driver alone", backend_name(driver.backend)),
                             contestant("hip-fatbin", "runtime")};
    const std::vector<Medians> results = measure(all, runs);
    report("A queued launch on " + driver.title, all, results, {{"Launch", "launch_us", "µs"}});
    const bool met = results[1].at("launch_us") <= kMostOverhead * results[0].at("launch_us");
    std::cout << "\nThe target is at most " << kMostOverhead << (met ? "x.\n" : "x: MISSED\n");
    return met;
  });
}

bool spirv_warm_start(int runs) {
  return on_each_driver([&](const Driver& driver, const auto& contestant) {
    if (driver.backend != TestBackend::level_zero) return true;  // the CPU engine has a cache of its own
    const std::vector all = {contestant("Warm", "runtime"), contestant("No cache", "runtime", "off")};
    const std::vector<Medians> results = measure(all, runs);
    report("A start on " + driver.title, all, results,
           {{"First launch", "first_launch_ms", "ms"}, {"Modules built", "built", ""}});
    const bool met = results[0].at("built") == 0;
    std::cout << "\nThe target is that a warm start builds nothing" << (met ? ".\n" : ": MISSED\n");
    return met;
  });
}

}  // namespace hfb::bench
