// Executing gfx9 instructions.
#pragma once

#include "tests/rigs/amd_gpu/gfx9/wave.h"

namespace hfb::sim::gfx9 {

// Runs until the wave ends, sleeps, reaches a barrier or has run `limit` instructions, and returns how many it ran.
// Throws MemoryFault, Trap or UnknownInstruction, with pc left at the instruction.
u32 run(Wave& wave, u32 limit);

// One function for each family of encodings. It is given the first word, and fetches any other.
void execute_scalar_alu(Wave& wave, u32 word);
void execute_scalar_memory(Wave& wave, u32 word);
void execute_vop32(Wave& wave, u32 word);
void execute_vop3(Wave& wave, u32 word);
void execute_ds(Wave& wave, u32 word);
void execute_flat(Wave& wave, u32 word);
void execute_mubuf(Wave& wave, u32 word);
void execute_mimg(Wave& wave, u32 word);

// The first eight opcodes of MUBUF.
void execute_buffer_format(Wave& wave, u32 word, u32 second);

}  // namespace hfb::sim::gfx9
