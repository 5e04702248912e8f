// What we know of AMD's processors by their names.
//
// What a device can run is the driver's word, so a chip that is missing here still works.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace hfb {

// What ROCr does not report about a processor.
struct AmdHardware {
  enum Quirk : unsigned {
    // A kernel that acquired at agent scope would read stale lines of host memory, its arguments too.
    kAcquiresFromSystem = 1,
    kWantsKernargsInVram = 2,
    // What puts arguments that were written through the BAR ahead of the doorbell.
    kOrderedByHdpFlush = 4,
    kOrderedByReadBack = 8,
  };

  std::uint32_t compute_units_per_block;  // on RDNA a block runs on a workgroup processor, which has two
  std::uint32_t registers_per_simd;       // for each lane of a wave of the chip's own size
  std::uint32_t register_granule;
  std::uint32_t max_registers_per_thread;
  std::uint32_t scalar_registers_per_simd;  // 0 where each wave has its own
  std::uint32_t max_waves_per_simd;         // as AMD's runtime counts occupancy
  std::uint32_t shared_memory_granule;
  std::uint32_t max_stack_size;
  std::uint32_t max_blocks_yz;  // in each of those two directions
  unsigned quirks;

  bool has(Quirk quirk) const { return (quirks & quirk) != 0; }
};

struct AmdProcessor {
  std::string_view name;
  std::uint8_t machine;     // the low byte of a code object's e_flags
  std::string_view family;  // the generic target that covers it; empty if there is none
  unsigned features;        // for has_xnack() and has_sramecc()
  AmdHardware hardware;
};

std::span<const AmdProcessor> amd_processors();

// Null if there is no such processor.
const AmdProcessor* find_amd_processor(std::string_view name);
const AmdProcessor* find_amd_machine(std::uint8_t machine);

// Whether a processor has the switch. Both are true for one that we do not know.
bool has_sramecc(std::string_view processor);
bool has_xnack(std::string_view processor);

// Whether two different processors have the same instructions, registers and hardware bugs, so that code for either is
// code for the other.
bool are_siblings(std::string_view first, std::string_view second);

// The best of `available` as which a processor's driver can present it, through HSA_OVERRIDE_GFX_VERSION. Empty if none
// is known to work.
std::string_view stand_in_for(std::string_view processor, std::span<const std::string> available);

// Major, minor and stepping: gfx1030 is 10.3.0, and gfx90a is 9.0.10.
std::array<int, 3> amd_version(std::string_view processor);

// Whether AMD's device library has the blocks of a cooperative grid meet at the hardware's barrier, and not in memory.
bool syncs_grids_by_gws(std::string_view processor);

// One that we do not know is taken to be like the last before it.
const AmdHardware& amd_hardware(std::string_view processor);

}  // namespace hfb
