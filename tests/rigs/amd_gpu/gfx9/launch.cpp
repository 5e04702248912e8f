#include "tests/rigs/amd_gpu/gfx9/launch.h"

#include <algorithm>

#include "tests/rigs/amd_gpu/gfx9/arithmetic.h"
#include "tests/rigs/amd_gpu/gfx9/interpreter.h"
#include "tests/rigs/amd_gpu/kernel_name.h"

namespace hfb::sim::gfx9 {
namespace {

constexpr u32 kInstructionsPerWaveTurn = 1024;
constexpr u32 kInstructionsPerAdvance = 4096;
// Starting a wave counts as this many instructions, so that a huge grid of tiny workgroups also gives way.
constexpr u32 kStartCost = 32;
constexpr u32 kMaxResidentWaves = kComputeUnits * 40;

// Hardware's units of allocation.
constexpr u64 kLdsGranule = 512;
constexpr u64 kPrivateGranule = 16;

// Hardware clears neither registers nor LDS nor scratch, so nothing may rely on zeros there.
constexpr u8 kGarbageByte = 0xcd;
constexpr u32 kGarbageWord = 0xcdcdcdcd;

// A kernel with preloaded arguments starts with code for firmware that cannot preload them.
constexpr u64 kPreloadPrologueSize = 256;

Chip executable_chip(const GpuModel& gpu) {
  if (const std::optional<Chip> chip = chip_of(gpu)) return *chip;
  fatal("code for gfx%u%x%x cannot be executed. Set SIM_EXECUTE=0 to complete its dispatches without running them",
        gpu.major, gpu.minor, gpu.stepping);
}

}  // namespace

Launch::Launch(const Dispatch& dispatch, Origin origin, const GpuModel& gpu, GpuView& memory)
    : packet_(dispatch.packet),
      descriptor_(dispatch.descriptor),
      origin_(origin),
      chip_(executable_chip(gpu)),
      waves_of_whole_gpu_(u64{gpu.board.compute_units} * gpu.board.simds_per_unit() * gpu.board.waves_per_simd),
      memory_(memory),
      grid_{packet_.grid_size_x, packet_.grid_size_y, packet_.grid_size_z},
      workgroup_size_{packet_.workgroup_size_x, packet_.workgroup_size_y, packet_.workgroup_size_z} {}

// Workgroups that outlast a turn stay resident beside later ones, as many as fit, so they can wait for each other.
bool Launch::advance() {
  const u64 waves_per_workgroup =
      round_up(u64{workgroup_size_[0]} * workgroup_size_[1] * workgroup_size_[2], kLanes) / kLanes;
  const u64 most_waves = origin_.global_barrier ? waves_of_whole_gpu_ : kMaxResidentWaves;
  for (u64 spent = 0; spent < kInstructionsPerAdvance;) {
    if (!all_started_ && (resident_.size() + 1) * waves_per_workgroup <= most_waves) {
      resident_.push_back(start_workgroup());
      spent += kStartCost * waves_per_workgroup;
    }
    spent += std::max(take_turn(resident_.front()), 1U);
    if (!resident_.front().waves.empty()) resident_.push_back(std::move(resident_.front()));
    resident_.pop_front();
    if (resident_.empty() && all_started_) return true;
  }
  return false;
}

Launch::Workgroup Launch::start_workgroup() {
  Triple size{};  // smaller than the packet's at the far edges of the grid
  for (u32 axis = 0; axis < 3; ++axis) {
    size[axis] = std::min(workgroup_size_[axis], grid_[axis] - next_workgroup_[axis] * workgroup_size_[axis]);
  }
  const u32 work_items = size[0] * size[1] * size[2];
  const u32 wave_count = (work_items + kLanes - 1) / kLanes;

  Workgroup workgroup;
  workgroup.lds.assign(round_up(packet_.group_segment_size, kLdsGranule), kGarbageByte);
  for (u32 index = 0; index < wave_count; ++index) {
    Wave& wave = *workgroup.waves.emplace_back(std::make_unique<Wave>(memory_, workgroup.lds));
    wave.pc = packet_.kernel_object + to_bits(descriptor_.entry_offset);
    wave.chip = chip_;
    wave.global_barrier = origin_.global_barrier;
    wave.mode = bits(descriptor_.rsrc1, 12, 8);
    if (const bool has_scratch = bits(descriptor_.rsrc2, 0, 1) != 0; has_scratch) {
      wave.private_memory.assign(round_up(packet_.private_segment_size, kPrivateGranule) * kLanes, kGarbageByte);
    }
    set_scalar_registers(wave, index, wave_count);
    set_vector_registers(wave, index, size);
    wave.set_pair(kExec, ~u64{0} >> (kLanes - std::min(kLanes, work_items - index * kLanes)));
  }

  for (u32 axis = 0; axis < 3; ++axis) {
    if (u64{++next_workgroup_[axis]} * workgroup_size_[axis] < grid_[axis]) return workgroup;
    next_workgroup_[axis] = 0;
  }
  all_started_ = true;
  return workgroup;
}

// The descriptor has a bit for each value that the kernel wants, and those are packed in a fixed order.
void Launch::set_scalar_registers(Wave& wave, u32 wave_index, u32 wave_count) const {
  // Each wave has private memory of its own, so the buffer's base, the flat scratch base and the wave's offset are
  // zero.
  constexpr u64 kSwizzledBuffer = u64{1} << 63;

  wave.sgpr.fill(kGarbageWord);
  u32 next = 0;
  const auto give = [&](u32 enables, u32 bit, auto value) {
    if (bits(enables, bit, 1) == 0) return;
    std::memcpy(&wave.sgpr[next], &value, sizeof value);
    next += static_cast<u32>(sizeof value) / 4;
  };
  give(descriptor_.properties, 0, std::array<u64, 2>{kSwizzledBuffer, 0});
  give(descriptor_.properties, 1, origin_.packet);
  give(descriptor_.properties, 2, origin_.queue);
  give(descriptor_.properties, 3, reinterpret_cast<Address>(packet_.kernarg_address));
  give(descriptor_.properties, 4, origin_.index);
  give(descriptor_.properties, 5, u64{0});
  give(descriptor_.properties, 6, packet_.private_segment_size);
  preload_arguments(wave, next);

  next = bits(descriptor_.rsrc2, 1, 5);
  for (u32 axis = 0; axis < 3; ++axis) give(descriptor_.rsrc2, 7 + axis, next_workgroup_[axis]);
  give(descriptor_.rsrc2, 10, (wave_index == 0 ? 1U << 31 : 0) | wave_count);
  // With architected flat scratch, hardware has already added the wave's offset to the base.
  if (chip_ < Chip::kGfx942) give(descriptor_.rsrc2, 0, u32{0});
}

void Launch::preload_arguments(Wave& wave, u32 first_register) const {
  const u64 size = bits(descriptor_.kernarg_preload, 0, 7) * sizeof(u32);
  if (size == 0 || chip_ < Chip::kGfx90a) return;
  const u64 offset = bits(descriptor_.kernarg_preload, 7, 9) * sizeof(u32);
  const Address first = reinterpret_cast<Address>(packet_.kernarg_address) + offset;
  std::memcpy(&wave.sgpr[first_register], memory_.translate(first, size, Access::kRead), size);
  wave.pc += kPreloadPrologueSize;
}

void Launch::set_vector_registers(Wave& wave, u32 wave_index, Triple size) const {
  // The accumulation registers of gfx908 are a second file of the same size. Later chips divide one file.
  const bool has_one_file = chip_ >= Chip::kGfx90a;
  const u32 count = (bits(descriptor_.rsrc1, 0, 6) + 1) * (has_one_file ? 8 : 4);
  wave.first_agpr = has_one_file ? (bits(descriptor_.rsrc3, 0, 6) + 1) * 4 : count;
  for (u32 i = 0; i < (chip_ == Chip::kGfx908 ? 2 * count : count); ++i) wave.vgpr[i].fill(kGarbageWord);

  const u32 last_axis = std::min(bits(descriptor_.rsrc2, 11, 2), 2U);
  for (u32 lane = 0; lane < kLanes; ++lane) {
    const u32 item = wave_index * kLanes + lane;
    const Triple id{item % size[0], item / size[0] % size[1], item / size[0] / size[1]};
    if (chip_ >= Chip::kGfx90a) {
      wave.vgpr[0][lane] = id[0] | (last_axis > 0 ? id[1] << 10 : 0) | (last_axis > 1 ? id[2] << 20 : 0);
    } else {
      for (u32 axis = 0; axis <= last_axis; ++axis) wave.vgpr[axis][lane] = id[axis];
    }
  }
}

u32 Launch::take_turn(Workgroup& workgroup) {
  u32 count = 0;
  for (const auto& wave : workgroup.waves) {
    const bool is_released =
        wave->state == Wave::State::kAtGlobalBarrier && wave->global_barrier->releases >= wave->awaited_release;
    if (wave->state == Wave::State::kSleeping || is_released) wave->state = Wave::State::kRunning;
    try {
      count += run(*wave, kInstructionsPerWaveTurn);
    } catch (const UnknownInstruction& unknown) {
      stop_at_unknown_instruction(*wave, unknown);
    }
  }
  std::erase_if(workgroup.waves, [](const auto& wave) { return wave->state == Wave::State::kEnded; });
  if (std::ranges::all_of(workgroup.waves, [](const auto& wave) { return wave->state == Wave::State::kAtBarrier; })) {
    for (const auto& wave : workgroup.waves) wave->state = Wave::State::kRunning;
  }
  return count;
}

void Launch::stop_at_unknown_instruction(const Wave& wave, UnknownInstruction unknown) {
  const auto word = [&](Address address) {
    const Window* window = memory_.window(address, sizeof(u32));
    return window ? read_as<u32>(window->at(address)) : 0;
  };
  fatal("unknown instruction %08X (next word %08X) at offset %ld from the entry of %s: %s", word(wave.pc),
        word(wave.pc + 4), from_bits<i64>(wave.pc - packet_.kernel_object) - descriptor_.entry_offset,
        kernel_name(packet_.kernel_object, memory_).c_str(), unknown.reason);
}

}  // namespace hfb::sim::gfx9
