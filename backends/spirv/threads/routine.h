// Cuts a function into regions, each of which a thread runs through without waiting for another.
//
// A region starts where threads pause: at a barrier, at a warp call, around a volatile access, after a call of another
// routine, and where paths from different regions meet. So it has one entry, and no code lies in two regions.
#pragma once

#include "backends/spirv/threads/analysis.h"

namespace hfb::spirv {

// The number of a place where a thread can be waiting. Of two lanes, the one with the lower step is behind.
using Step = Word;

// Why a thread pauses before a piece. At the last three, that is the piece's first instruction.
enum class Pause { none, meeting, warp_call, barrier, call };

// A block, or a part of one.
struct Piece {
  std::span<const Instruction> code;  // without the terminator
  std::size_t block;
  Pause pause = Pause::none;
  std::size_t region = 0;  // the position of the region's first piece
  Step step = 0;           // if there is a pause
  Step call_step = 0;      // where a thread waits to enter the callee
};

struct Loop {
  bool pauses = false;  // somewhere after its top
  bool polls = false;
  bool waits = false;    // what it polls decides when it ends
  Step repeat_step = 0;  // where a thread waits for the next turn, which comes after all the steps of the loop
};

// It borrows the function.
struct Routine {
  const Function* function = nullptr;
  std::vector<Block> blocks;
  std::vector<Piece> pieces;
  std::vector<std::size_t> first_pieces;  // by block, and then the number of pieces
  std::vector<Loop> loops;                // by header

  const Piece& last_piece(std::size_t block) const { return pieces[first_pieces[block + 1] - 1]; }
};

// Its steps are numbered from `next_step`, which is advanced.
Result<Routine> cut_into_regions(Function& function, const ThreadAnalysis& analysis, Step& next_step);

}  // namespace hfb::spirv
