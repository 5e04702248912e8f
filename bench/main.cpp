// ./dev bench [--runs N] [SUITE...]

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

#include "bench/suites.h"

namespace hfb::bench {
namespace {

struct Suite {
  std::string name;
  bool (*run)(int runs);
  bool by_default = true;
};

int run_suites(std::vector<std::string> names) {
  const std::vector<Suite> suites = {
      {"start", start_up},
      {"start-rocr-loaded", start_up_rocr_loaded},
      {"start-small", start_up_small},
      {"start-large", start_up_large, false},
      {"growth", start_up_growth},
      {"scaling", scaling},
      {"rocrand", start_up_rocrand},
      {"calls", calls},
      {"llama", llama_first_token},
      {"rocblas", rocblas_first_sgemm},
      {"idle", idle},
      {"spirv-launch", spirv_launch},
      {"spirv-start", spirv_warm_start},
      {"cpu-kernels", cpu_kernels},
      {"list", list_rocsparse},
      {"outline", outline_rocsparse},
      {"prune", prune_ggml},
      {"shim", shim_rocrand},
      {"shim-large", shim_rocsparse, false},
      {"sharing", sharing},
      {"headers", headers},
  };

  int runs = 15;
  if (names.size() >= 2 && names[0] == "--runs") {
    runs = std::max(1, std::stoi(names[1]));
    names.erase(names.begin(), names.begin() + 2);
  }
  for (const std::string& name : names) {
    if (std::ranges::count(suites, name, &Suite::name) > 0) continue;
    std::cerr << "Usage: ./dev bench [--runs N] [SUITE...]\nThe suites are:";
    for (const Suite& suite : suites) std::cerr << ' ' << suite.name;
    std::cerr << '\n';
    return 2;
  }

  bool all_met = true;
  for (const Suite& suite : suites) {
    if (names.empty() ? suite.by_default : std::ranges::count(names, suite.name) > 0) all_met &= suite.run(runs);
  }
  std::cout << "\nMedians of up to " << runs << " fresh processes. "
            << (all_met ? "Every target is met.\n" : "A target is missed.\n");
  return all_met ? 0 : 1;
}

}  // namespace
}  // namespace hfb::bench

int main(int argc, char** argv) {
  try {
    return hfb::bench::run_suites({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "bench: " << error.what() << '\n';
    return 2;
  }
}
