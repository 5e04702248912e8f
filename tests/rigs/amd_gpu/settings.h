// The SIM_* environment variables.
#pragma once

#include <cstdio>
#include <memory>
#include <vector>

#include "tests/rigs/amd_gpu/common.h"

namespace hfb::sim {

struct GpuModel {
  u32 major;
  u32 minor;
  u32 stepping;
  bool sramecc;
};

// the<Settings>() is replaced whenever ROCr starts, before any queue exists, and is only read after that.
struct Settings {
  struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::vector<GpuModel> gpus;
  bool execute = true;
  bool large_bar = false;
  bool strict_order = false;
  bool pcie_atomics = true;
  bool shared_virtual_memory = false;
  u64 vram_size = 0;
  u64 delay_ns = 0;
  std::unique_ptr<std::FILE, CloseFile> trace;

  const GpuModel& gpu(Node node) const { return gpus[node - 1]; }
  std::vector<Node> gpu_nodes() const;
};

// A value that makes no sense is fatal.
Settings read_settings();

}  // namespace hfb::sim
