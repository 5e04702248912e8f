// The SIM_* environment variables.
#pragma once

#include <cstdio>
#include <memory>
#include <vector>

#include "tests/rigs/amd_gpu/boards.h"

namespace hfb::sim {

struct GpuModel {
  u32 major;
  u32 minor;
  u32 stepping;
  bool sramecc;
  Board board;
};

// the<Settings>() is filled when the driver starts, before any queue exists, and is only read after that.
struct Settings {
  struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::vector<GpuModel> gpus;
  bool execute = true;
  bool large_bar = false;
  bool strict_order = false;
  bool naps = true;
  bool pcie_atomics = true;
  bool shared_virtual_memory = false;
  u64 vram_size = 0;
  u64 delay_ns = 0;
  std::unique_ptr<std::FILE, CloseFile> trace;
  bool traces_packets = false;  // only with a trace, like the next two
  bool traces_driver = false;
  bool traces_calls = false;

  const GpuModel& gpu(Node node) const { return gpus[node - 1]; }
  std::vector<Node> gpu_nodes() const;
  // On memory that is not coherent, a GPU does an atomic in its own cache, and so needs none from the link.
  bool host_takes_atomics(bool is_coherent) const { return pcie_atomics || !is_coherent; }
  // Whether a packet has been held for long enough. `started_ns` is zero when its turn comes, and is set here.
  bool delay_has_passed(u64& started_ns) const;
};

// A value that makes no sense is fatal.
Settings read_settings(bool svm_by_default);

// Appends a line to the trace, which must be open. Thread-safe.
[[gnu::format(printf, 1, 2)]] void trace(const char* format, ...);

}  // namespace hfb::sim
