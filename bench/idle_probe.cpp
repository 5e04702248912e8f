// hfb_idle_probe LIBRARY: the share of a core that a process uses while it sleeps, after a launch and a wait.
#include <chrono>
#include <iostream>
#include <thread>

#include "bench/open_workload.h"
#include "bench/usage.h"
#include "hip/hip_runtime_api.h"
#include "tests/runtime/libraries/check.h"

int main(int argc, char** argv) {
  check(argc == 2 ? 0 : 1);
  const hfb::bench::OpenWorkload workload(argv[1]);
  std::uint64_t zero = 0;
  void* arguments[] = {&zero, &zero, &zero, &zero};
  check(hipLaunchKernel(workload.kernel(), 1, 1, arguments, 0, nullptr));
  check(hipDeviceSynchronize());

  constexpr std::chrono::milliseconds kRest(1000);
  const double before = hfb::bench::host_milliseconds();
  std::this_thread::sleep_for(kRest);
  std::cout << "idle_percent " << std::max(0.0, 100 * (hfb::bench::host_milliseconds() - before) / kRest.count())
            << '\n';
}
