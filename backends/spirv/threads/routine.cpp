#include "backends/spirv/threads/routine.h"

#include <algorithm>

namespace hfb::spirv {
namespace {

// Finds the pauses that keep the lanes of a warp in step within one block. It takes two accesses, one of them a write
// and one in lockstep, for a lane to notice that another is ahead.
class LockstepWatch {
 public:
  // Before a block, anything may have happened.
  explicit LockstepWatch(bool at_block_start) : since_pause_{at_block_start, at_block_start} {}

  bool must_pause_before(Effect effect) const {
    const bool conflicts =
        effect.writes ? since_pause_.reads || since_pause_.writes : effect.reads && since_pause_.writes;
    return conflicts && (effect.in_lockstep || since_pause_.in_lockstep);
  }

  void note(Effect effect) {
    since_pause_.reads |= effect.reads;
    since_pause_.writes |= effect.writes;
    since_pause_.in_lockstep |= effect.in_lockstep;
  }

 private:
  Effect since_pause_;
};

class RegionCutter {
 public:
  RegionCutter(Routine& routine, const ThreadAnalysis& analysis) : routine_(routine), analysis_(analysis) {}

  void split_blocks() {
    for (std::size_t block = 0; block < blocks().size(); ++block) {
      routine_.first_pieces.push_back(routine_.pieces.size());
      split(block);
    }
    routine_.first_pieces.push_back(routine_.pieces.size());
  }

  void describe_loops(const std::unordered_set<Id>& polled) {
    std::vector<Loop>& loops = routine_.loops;
    loops.resize(blocks().size());
    for (std::size_t at = blocks().size(); at-- > 0;) {
      const Block& block = blocks()[at];
      if (block.loop == kNoLoop) continue;
      Loop& loop = loops[block.loop];
      loop.pauses |= block.is_tangled || routine_.last_piece(at).pause != Pause::none;
      loop.polls |= std::ranges::any_of(block.code, [&](const Instruction& one) { return analysis_.polls(one); });
      if (block.successors.size() > 1 && polled.contains(block.code.back().operands[0])) mark_exits(block);
      if (!block.is_header() || block.outer_loop == kNoLoop) continue;
      loops[block.outer_loop].pauses |= loop.pauses || loop.polls;
      loops[block.outer_loop].polls |= loop.polls;
    }
  }

  void assign_regions(Step& next_step) {
    std::vector<std::size_t> open_loops;
    for (std::size_t at = 0; at < routine_.pieces.size(); ++at) {
      Piece& piece = routine_.pieces[at];
      const bool starts_block = at == routine_.first_pieces[piece.block];
      if (const auto region = starts_block ? inherited_region(piece.block) : std::nullopt) {
        piece.region = *region;
      } else {
        if (starts_block) piece.pause = Pause::meeting;
        if (piece.pause == Pause::call) piece.call_step = next_step++;
        piece.region = at;
        piece.step = next_step++;
      }
      if (starts_block && blocks()[piece.block].is_header()) open_loops.push_back(piece.block);
      if (&piece != &routine_.last_piece(piece.block)) continue;
      for (; !open_loops.empty() && blocks()[open_loops.back()].loop_end == piece.block + 1; open_loops.pop_back()) {
        routine_.loops[open_loops.back()].repeat_step = next_step++;
      }
    }
  }

 private:
  const std::vector<Block>& blocks() const { return routine_.blocks; }

  Pause pause_at(const Instruction& instruction) const {
    if (is_block_barrier(instruction, analysis_.facts.types)) return Pause::barrier;
    if (is_warp_call(instruction, analysis_.facts.types)) return Pause::warp_call;
    const bool calls = instruction.op == spv::OpFunctionCall && analysis_.resumable.contains(instruction.operands[2]);
    return calls ? Pause::call : Pause::none;
  }

  void split(std::size_t block) {
    const std::span<const Instruction> code = blocks()[block].code;
    Piece piece{code.first(0), block};
    LockstepWatch watch(true);
    for (std::size_t at = 0; at < code.size(); ++at) {
      const bool is_last = at + 1 == code.size();
      const Effect effect = is_last ? Effect{true, true} : analysis_.effect_of(code[at]);
      Pause pause = pause_at(code[at]);
      if (pause == Pause::none && watch.must_pause_before(effect)) pause = Pause::meeting;
      if (pause != Pause::none) {
        routine_.pieces.push_back(std::exchange(piece, {code.subspan(at, 0), block, pause}));
        watch = LockstepWatch(false);
      }
      watch.note(effect);
      if (!is_last) piece.code = {piece.code.data(), piece.code.size() + 1};
    }
    routine_.pieces.push_back(piece);
  }

  void mark_exits(const Block& block) {
    const auto [first, last] = std::ranges::minmax(block.successors);
    for (std::size_t header = block.loop; header != kNoLoop; header = blocks()[header].outer_loop) {
      if (first >= header && last < blocks()[header].loop_end) break;
      routine_.loops[header].waits = true;
    }
  }

  // The region that every way into the block comes from, if there is one.
  std::optional<std::size_t> inherited_region(std::size_t at) const {
    const Block& block = blocks()[at];
    if (routine_.loops[at].pauses || routine_.loops[at].polls) return std::nullopt;
    std::optional<std::size_t> region;
    for (const std::size_t source : block.predecessors) {
      if (source >= at && source < block.loop_end) continue;
      if (source >= at || (region && region != routine_.last_piece(source).region)) return std::nullopt;
      region = routine_.last_piece(source).region;
    }
    return region;
  }

  Routine& routine_;
  const ThreadAnalysis& analysis_;
};

// The values that depend on something polled, also by way of the function's variables.
std::unordered_set<Id> find_polled_values(Function& function, const ThreadAnalysis& analysis) {
  std::unordered_set<Id> polled;
  for (const Instruction& instruction : function.body) {
    if (analysis.polls(instruction)) polled.insert(instruction.result());
  }
  if (polled.empty()) return polled;
  Edges dependents;
  for (Instruction& instruction : function.body) {
    const spv::Op op = instruction.op;
    if (op == spv::OpStore || op == spv::OpCopyMemory || op == spv::OpCopyMemorySized) {
      dependents[instruction.operands[1]].push_back(analysis.root_of(instruction.operands[0]));
    } else if (has_result_type(instruction)) {
      const Id result = instruction.result();
      visit_inputs(instruction, analysis.facts.opencl_set, [&](Id input) { dependents[input].push_back(result); });
    }
  }
  spread(polled, dependents);
  return polled;
}

}  // namespace

Result<Routine> cut_into_regions(Function& function, const ThreadAnalysis& analysis, Step& next_step) {
  Routine routine{&function};
  HFB_TRY(routine.blocks, order_blocks(function, analysis.facts));
  RegionCutter cutter(routine, analysis);
  cutter.split_blocks();
  cutter.describe_loops(find_polled_values(function, analysis));
  cutter.assign_regions(next_step);
  return routine;
}

}  // namespace hfb::spirv
