// What libdrm tells ROCr about a GPU.
#pragma once

#include "tests/rigs/amd_gpu/settings.h"
#include "tests/rigs/amd_gpu/topology.h"

namespace hfb::sim {

// The start of amdgpu_gpu_info, as far as ROCr reads it.
struct GpuInfo {
  u32 device_id;
  u32 revisions[2];
  u32 family;
  u64 flags;
  u64 clocks[2];
  u32 engines_and_pipes[8];
  u32 counter_khz;
};

inline GpuInfo gpu_info_of(Node node) {
  return {.device_id = device_id_of(node), .family = the<Settings>().gpu(node).board.family, .counter_khz = 1'000'000};
}

}  // namespace hfb::sim
