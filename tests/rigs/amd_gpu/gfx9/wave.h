// The state of one wavefront, and how instructions name their scalar operands.
#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "tests/rigs/amd_gpu/address_space.h"
#include "tests/rigs/amd_gpu/gfx9/chip.h"

namespace hfb::sim::gfx9 {

constexpr u32 kLanes = 64;
using Lanes = std::array<u32, kLanes>;

// Operand codes. Those below 128 are registers.
constexpr u32 kVcc = 106;
constexpr u32 kM0 = 124;
constexpr u32 kExec = 126;
constexpr u32 kLiteral = 255;
constexpr u32 kFirstVgpr = 256;

// How an instruction reads an operand, which decides what a constant expands to.
struct Type {
  enum Kind : u8 { kNone, kUnsigned, kSigned, kFloat, kLaneFlag, kLaneId };

  Kind kind = kNone;
  u8 size = 0;
};

// Thrown by an instruction, or a form of one, that is not simulated.
struct UnknownInstruction {
  const char* reason = "it is not simulated";
};
constexpr UnknownInstruction kNotOnThisChip{"this chip does not have it"};

// Thrown by s_trap.
struct Trap {};

// The one barrier of the global wave sync unit that a queue is given.
struct GlobalBarrier {
  u32 still_awaited = UINT32_MAX;  // besides the next to arrive; until it is initialised, more than ever come
  u64 releases = 0;
};

struct Wave {
  enum class State { kRunning, kSleeping, kAtBarrier, kAtGlobalBarrier, kEnded };

  // Both are borrowed. The vector registers are left for the caller to fill, as most kernels use few.
  Wave(GpuView& view, std::span<u8> workgroup_lds) : memory(view), lds(workgroup_lds) {}

  u64 pair(u32 first) const { return read_as<u64>(&sgpr[first]); }
  void set_pair(u32 first, u64 value) { std::memcpy(&sgpr[first], &value, sizeof value); }
  u64 exec() const { return pair(kExec); }

  void require(Chips chips) const {
    if (!chips.contain(chip)) throw kNotOnThisChip;
  }

  // Where the data registers of a memory instruction start in `vgpr`, given its ACC bit.
  u32 first_data_register(bool acc) const {
    if (acc) require(kFromGfx90a);
    return acc ? first_agpr : 0;
  }

  // The value of any operand below kFirstVgpr.
  u64 scalar(u32 code, Type type) const {
    if (code > kExec + 1) return constant(code, type);
    return type.size == 8 ? pair(code) : sgpr[code];
  }

  // Returns the word at pc and steps over it. Throws MemoryFault.
  u32 fetch_word() {
    if (!code_window.holds(pc, sizeof(u32))) find_code();
    const auto word = read_as<u32>(code_window.at(pc));
    pc += sizeof word;
    return word;
  }

  GpuView& memory;
  std::span<u8> lds;
  std::vector<u8> private_memory;  // one lane's after another's
  Window code_window;
  GlobalBarrier* global_barrier = nullptr;  // null unless the queue is cooperative
  u64 awaited_release = 0;
  Address pc = 0;
  State state = State::kRunning;
  u32 literal = 0;     // of the present instruction
  u32 mode = 0;        // the MODE hardware register
  u32 first_agpr = 0;  // where the accumulation registers start in `vgpr`
  Chip chip = Chip::kGfx900;
  bool scc = false;
  bool indexes_vgprs = false;  // between s_set_gpr_idx_on and s_set_gpr_idx_off

  // Both files are padded, so that a wide operand at the last number stays inside.
  std::array<u32, 128 + 16> sgpr{};
  std::array<Lanes, 512 + 4> vgpr;

 private:
  u64 constant(u32 code, Type type) const;
  void find_code();
};

template <class Visit>
void for_each_lane(u64 mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<u32>(std::countr_zero(mask)));
}

}  // namespace hfb::sim::gfx9
