// Writes the code that takes the threads of a block through their regions.
//
// Each thread has a state, which names the step where it waits. In each round, all the threads at the lowest step run
// that step's region, one after another, in a plain loop that the driver can vectorise. So lanes that have gone
// different ways meet again, as on a GPU. Threads at a barrier come last, and go on once every other has ended.
//
// A loop that polls memory would keep the lowest step for ever, so it yields now and then. Its whole warp then stands
// back until the other warps can go no further.
#pragma once

#include <functional>

#include "backends/spirv/code_writer.h"
#include "backends/spirv/threads/block_plan.h"
#include "backends/spirv/threads/routine.h"

namespace hfb::spirv {

// A thread's state is its step, doubled, and these flags. The lowest state runs first.
namespace state {
inline constexpr Word kInWarpCall = 1;
inline constexpr Word kHeld = 1U << 26;     // another lane of its warp has yielded
inline constexpr Word kYielded = 1U << 27;  // in a loop that will end by itself
inline constexpr Word kWaiting = 1U << 28;  // it has yielded in a loop that may be waiting for another thread
inline constexpr Word kAtBarrier = 1U << 29;
inline constexpr Word kEnded = 1U << 30;

constexpr Word at(Step step) { return step << 1; }
}  // namespace state

// One value for each thread.
struct Column {
  Id type = 0;
  std::uint64_t offset = 0;
};

// The thread that is running a region.
struct Thread {
  Id index = 0;  // in the block
  std::array<Id, 3> place{};
  Id paused = 0;  // the label where its turn ends
};

// Everything but write() adds code at the writer's current place, within a region.
class Scheduler {
 public:
  struct Region {
    std::vector<Word> states;                  // that lead to it
    std::function<void(const Thread&)> write;  // it starts in an open block, and must end each block that it opens
  };

  struct Needs {
    bool warp_calls = false;
    bool yields = false;
    bool stacks = false;
  };

  // Adds the parameters of block_plan.h to `kernel`, and their decorations to the module.
  Scheduler(Module& module, CodeWriter& code, Function& kernel);

  // The kernel's whole body.
  void write(Word first_state, const std::vector<Region>& regions, Needs needs);

  // Complete after write(), except for the largest frame.
  const BlockPlan& plan() const { return plan_; }

  Column add_column(Id type, Layout layout);
  Cell cell(Column column, Id thread);

  // Returns what variable_address() takes.
  std::uint64_t add_variable(Layout layout);
  Id variable_address(std::uint64_t offset, Layout layout, const Thread& thread);

  // A stack grows downwards. The cell has the number of bytes that are left, where the current frame starts.
  Cell stack_room(const Thread& thread) { return cell(stack_room_, thread.index); }
  Id stack_address(Id room, const Thread& thread);
  void report_overflow();

  // From then on, a block of this launch ends when it can do nothing but poll.
  void report_failure();

  Id offset_by(Id address, Id bytes);
  Cell as_cell(Id address, Id type);

  // 0 for one that HIP has no name for.
  Id builtin(Word kind, Id type, const Thread& thread);

  // Ends the current block.
  void pause(Id state, const Thread& thread);

  // A lane offers a word before a warp call. After it, it can have that of another, or the sum. Absent lanes give 0.
  void offer(Id word, const Thread& thread) { code_.store(cell(offered_, thread.index), word); }
  Id offer_of(Id lane, const Thread& thread);
  Id sum_of_offers(const Thread& thread);

 private:
  struct Census {
    Id lowest;
    Id combined;  // the bits of all the states
  };

  Id add_parameter(Function& kernel, Id type);
  Id own_share(Id memory, Id share, Id worker);
  Id counter(std::size_t offset);
  Id increment(std::size_t offset, std::uint64_t by = 1);
  Id has(Id state, Word flags);
  Id state_of(Id thread) { return code_.load(cell(states_, thread)); }
  void for_each_warp(const std::function<void(Id warp, Id first, Id end)>& write_body);

  void locate_block(Id number);
  void run_without_pause(const Region& region);
  void start_threads(Word first_state);
  void run_rounds(const std::vector<Region>& regions);
  Census take_census(Id first, Id end);
  void hold_warps_that_yielded();
  void release(Census census);
  void exchange_offers(Id state);
  void run_rows(Id state, Id is_unanimous, const std::vector<Region>& regions);
  void run_threads(Id state, Id row_start, Id first, Id end, Thread thread, const std::vector<Region>& regions);

  void run_region(const Region& region, Id row_start, Id first_x, Id end_x, Thread thread);

  CodeWriter& code_;
  BlockPlan plan_;
  Needs needs_;
  bool has_pauses_ = true;
  bool may_fail_ = false;
  Id word_ = code_.word_type();
  Id number_ = code_.number_type();
  Id bytes_;

  // Parameters, and what follows from them.
  Id counters_ = 0;
  Id workers_ = 0;
  Id batch_ = 0;
  Id values_ = 0;
  Id variables_ = 0;
  Id stack_size_ = 0;
  Id stacks_ = 0;
  std::array<Id, 3> block_{};
  std::array<Id, 3> blocks_{};
  Id threads_ = 0;
  Id warps_ = 0;
  std::array<Id, 3> block_place_{};

  Column states_;
  Column offered_;
  Column exchanged_;
  Column sums_;  // by warp
  Column stack_room_;
  Cell next_state_;
  Cell stalls_;
};

}  // namespace hfb::spirv
