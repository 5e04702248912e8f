// What a process has used, as /proc tells it.
#pragma once

#include <ctime>
#include <filesystem>
#include <fstream>
#include <string>

namespace hfb::bench {

// `field` is one of those in kB, with its colon.
inline double status_mib(const std::string& process, std::string_view field) {
  std::ifstream status("/proc/" + process + "/status");
  double size = 0;
  for (std::string word; status >> word;) {
    if (word == field) status >> size;
  }
  return size / 1024;
}

// This process's CPU time, without that of the simulator's thread, which stands for the GPU.
inline double host_milliseconds() {
  double simulator_ns = 0;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string name;
    std::ifstream(thread.path() / "comm") >> name;
    if (name == "sim-amd-gpu") std::ifstream(thread.path() / "schedstat") >> simulator_ns;
  }
  return 1e3 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC - simulator_ns / 1e6;
}

}  // namespace hfb::bench
