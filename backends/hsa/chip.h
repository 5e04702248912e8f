// What ROCr does not report about a chip, and has to be told from its name. A chip that is newer than this file is
// taken to be like the last of its kind.
#pragma once

#include <cstdint>
#include <string_view>

namespace hfb::hsa {

struct Chip {
  // `processor` is like "gfx90a".
  static Chip named(std::string_view processor);

  std::uint32_t compute_units_per_block;  // on RDNA a block runs on a workgroup processor, which has two
  std::uint32_t registers_per_simd;       // for each lane of a wave of the chip's own size
  std::uint32_t register_granule;
  std::uint32_t max_registers_per_thread;
  std::uint32_t scalar_registers_per_simd;  // 0 where each wave has its own
  std::uint32_t max_waves_per_simd;         // as AMD's runtime counts occupancy
  std::uint32_t shared_memory_granule;
  std::uint32_t max_stack_size;
  std::uint32_t max_blocks_yz;  // in each of those two directions

  bool always_acquires_from_system;  // a kernel would otherwise read stale lines of host memory, its arguments too
  bool wants_arguments_in_vram;
  bool flush_register_orders_arguments;  // written through the BAR
  bool read_back_orders_arguments;
};

}  // namespace hfb::hsa
