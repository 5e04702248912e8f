#include "tests/rigs/amd_gpu/gfx9/interpreter.h"

namespace hfb::sim::gfx9 {
namespace {

void execute(Wave& wave, u32 word) {
  if (bits(word, 31, 1) == 0) return execute_vop32(wave, word);
  if (bits(word, 30, 2) == 0b10) return execute_scalar_alu(wave, word);
  switch (bits(word, 26, 6)) {
    case 0b110000: return execute_scalar_memory(wave, word);
    case 0b110100: return execute_vop3(wave, word);
    case 0b110110: return execute_ds(wave, word);
    case 0b110111: return execute_flat(wave, word);
    case 0b111000: return execute_mubuf(wave, word);
    case 0b111100: return execute_mimg(wave, word);
    default: throw UnknownInstruction{};
  }
}

}  // namespace

u32 run(Wave& wave, u32 limit) {
  u32 count = 0;
  Address instruction = wave.pc;
  try {
    for (; count < limit && wave.state == Wave::State::kRunning; ++count) {
      instruction = wave.pc;
      execute(wave, wave.fetch_word());
    }
  } catch (...) {
    wave.pc = instruction;
    throw;
  }
  return count;
}

}  // namespace hfb::sim::gfx9
