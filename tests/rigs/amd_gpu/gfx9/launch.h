// A dispatch that is being executed: its workgroups, their waves, and whose turn it is.
#pragma once

#include <deque>
#include <memory>

#include "tests/rigs/amd_gpu/dispatch.h"
#include "tests/rigs/amd_gpu/gfx9/wave.h"
#include "tests/rigs/amd_gpu/settings.h"

namespace hfb::sim::gfx9 {

// What firmware tells a kernel about where its packet came from.
struct Origin {
  Address queue;
  Address packet;
  u64 index;
  GlobalBarrier* global_barrier;  // null unless the queue is cooperative
};

// For one thread. It borrows the view.
class Launch {
 public:
  // A GPU whose code cannot be executed is fatal.
  Launch(const Dispatch& dispatch, Origin origin, const GpuModel& gpu, GpuView& memory);

  // Runs a few thousand instructions, and returns whether the whole grid has ended. Throws MemoryFault or Trap.
  bool advance();

 private:
  using Triple = std::array<u32, 3>;

  struct Workgroup {
    std::vector<u8> lds;
    std::vector<std::unique_ptr<Wave>> waves;  // those that have not ended
  };

  Workgroup start_workgroup();
  void set_scalar_registers(Wave& wave, u32 wave_index, u32 wave_count) const;
  void preload_arguments(Wave& wave, u32 first_register) const;
  void set_vector_registers(Wave& wave, u32 wave_index, Triple size) const;
  // Returns the number of instructions run.
  u32 take_turn(Workgroup& workgroup);
  [[noreturn]] void stop_at_unknown_instruction(const Wave& wave, UnknownInstruction unknown);

  const hsa_kernel_dispatch_packet_t packet_;
  const KernelDescriptor descriptor_;
  const Origin origin_;
  const Chip chip_;
  const u64 waves_of_whole_gpu_;
  GpuView& memory_;
  const Triple grid_;
  const Triple workgroup_size_;

  Triple next_workgroup_{};
  bool all_started_ = false;
  std::deque<Workgroup> resident_;
};

}  // namespace hfb::sim::gfx9
