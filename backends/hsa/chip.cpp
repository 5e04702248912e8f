#include "backends/hsa/chip.h"

#include <algorithm>
#include <charconv>

namespace hfb::hsa {
namespace {

// The name as a hexadecimal number, in which later chips of a line compare higher: 0x90a, 0x942, 0x1100.
std::uint32_t number_of(std::string_view processor) {
  constexpr std::string_view kPrefix = "gfx";
  std::uint32_t number = 0;
  if (processor.starts_with(kPrefix)) {
    std::from_chars(processor.data() + kPrefix.size(), processor.data() + processor.size(), number, 16);
  }
  return number;
}

// A wave's scratch is stated in units of 256 bytes, and the compiler keeps 64 bytes of each thread's for itself.
constexpr std::uint32_t max_stack_size(unsigned size_bits, std::uint32_t wave_size) {
  return ((1U << size_bits) - 1) * 256 / wave_size - 64;
}

// From gfx12 on, a block's y and z share one register.
constexpr std::uint32_t kMaxBlocksYzOnGfx12 = 1 << 16;

Chip gcn_or_cdna(std::uint32_t number) {
  const bool is_cdna_3_or_later = number >= 0x940;
  const bool has_unified_registers = number == 0x90a || is_cdna_3_or_later;
  return {.compute_units_per_block = 1,
          .registers_per_simd = has_unified_registers ? 512U : 256U,
          .register_granule = has_unified_registers ? 8U : 4U,
          .max_registers_per_thread = has_unified_registers ? 512U : 256U,
          .scalar_registers_per_simd = 800,
          .max_waves_per_simd = 8,
          .shared_memory_granule = number >= 0x950 ? 1280U : 512U,
          .max_stack_size = max_stack_size(15, 64),
          .max_blocks_yz = UINT32_MAX,
          .wants_arguments_in_vram = is_cdna_3_or_later,
          .flush_register_orders_arguments = number >= 0x908,
          .read_back_orders_arguments = has_unified_registers};
}

Chip rdna(std::uint32_t number) {
  constexpr std::uint32_t kGfx11WithLargeFile[] = {0x1100, 0x1101, 0x1151};
  const bool is_gfx12_or_later = number >= 0x1200;
  const bool has_large_file = is_gfx12_or_later || std::ranges::count(kGfx11WithLargeFile, number) > 0;
  const bool is_rdna_1 = number < 0x1030;
  return {.compute_units_per_block = 2,
          .registers_per_simd = has_large_file ? 1536U : 1024U,
          .register_granule = has_large_file ? 24U
                              : is_rdna_1    ? 8U
                                             : 16U,
          .max_registers_per_thread = 256,
          .max_waves_per_simd = 16,
          .shared_memory_granule = 512,
          .max_stack_size = max_stack_size(is_gfx12_or_later ? 18 : 15, 32),
          .max_blocks_yz = is_gfx12_or_later ? kMaxBlocksYzOnGfx12 : UINT32_MAX,
          .always_acquires_from_system = is_gfx12_or_later,
          .flush_register_orders_arguments = !is_rdna_1};
}

}  // namespace

Chip Chip::named(std::string_view processor) {
  const std::uint32_t number = number_of(processor);
  return number < 0x1000 ? gcn_or_cdna(number) : rdna(number);
}

}  // namespace hfb::hsa
