// The cards that the simulated GPUs are modelled on.
#pragma once

#include <array>

#include "tests/rigs/amd_gpu/common.h"

namespace hfb::sim {

// As gfx_target_version has it: 90402 for gfx942.
constexpr u32 target_version(u32 major, u32 minor, u32 stepping) { return major * 10000 + minor * 100 + stepping; }

struct Board {
  u32 target;
  u16 device_id;
  u32 family;  // libdrm's
  u32 dies;
  u32 shader_engines;
  u32 compute_units;
  u32 waves_per_simd;
  u32 mhz;
  u32 bus_bits;
  u32 memory_mhz;
  std::array<u32, 3> cache_kib;  // zero for a level that it lacks
  u32 cache_line_bytes;
  u32 xgmi_engines;  // zero unless it sits in a hive with its like

  bool is_rdna() const { return target >= target_version(10, 0, 0); }
  u32 wave_size() const { return is_rdna() ? 32 : 64; }
  u32 simds_per_unit() const { return is_rdna() ? 2 : 4; }
  u32 arrays_per_engine() const { return is_rdna() ? 2 : 1; }
  u32 arrays() const { return shader_engines * arrays_per_engine(); }
  u32 units_per_array() const { return (compute_units + arrays() - 1) / arrays(); }
};

// The card with that processor, or else the nearest one of its generation.
const Board& board_like(u32 major, u32 minor, u32 stepping);

}  // namespace hfb::sim
