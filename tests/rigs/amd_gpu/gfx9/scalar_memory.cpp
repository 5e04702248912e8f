// SMEM.
#include "tests/rigs/amd_gpu/gfx9/arithmetic.h"
#include "tests/rigs/amd_gpu/gfx9/interpreter.h"
#include "tests/rigs/amd_gpu/gfx9/opcode_table.h"

namespace hfb::sim::gfx9 {
namespace {

using Operation = void (*)(Wave& wave, u32 data_register, Address address);

template <u32 kWords>
void load(Wave& wave, u32 data, Address address) {
  std::memcpy(&wave.sgpr[data], wave.memory.translate(address, kWords * sizeof(u32), Access::kRead),
              kWords * sizeof(u32));
}

void do_nothing(Wave&, u32, Address) {}

struct Table : OpcodeTable<Operation, 64> {
  Table() {
    add(0, "s_load_dword", load<1>);
    add(1, "s_load_dwordx2", load<2>);
    add(2, "s_load_dwordx4", load<4>);
    add(3, "s_load_dwordx8", load<8>);
    add(4, "s_load_dwordx16", load<16>);
    add(32, "s_dcache_inv", do_nothing);
    add(33, "s_dcache_wb", do_nothing);
    add(34, "s_dcache_inv_vol", do_nothing);
    add(35, "s_dcache_wb_vol", do_nothing);
    // The shader clock that the topology states, 1.5 GHz, and the constant clock of 100 MHz.
    add(36, "s_memtime", [](Wave& wave, u32 data, Address) { wave.set_pair(data, now_ns() * 3 / 2); });
    add(37, "s_memrealtime", [](Wave& wave, u32 data, Address) { wave.set_pair(data, now_ns() / 10); });
  }
};

}  // namespace

void execute_scalar_memory(Wave& wave, u32 word) {
  const u32 second = wave.fetch_word();
  const bool has_immediate = bits(word, 17, 1) != 0;
  const bool has_offset_register = bits(word, 14, 1) != 0;
  Address address = wave.pair(bits(word, 0, 6) * 2);
  if (has_immediate) address += to_bits(bit_field<i64>(second, 0, 21));
  if (has_offset_register || !has_immediate) address += wave.sgpr[bits(second, has_offset_register ? 25 : 0, 7)];
  the<Table>().find(wave.chip, bits(word, 18, 8))(wave, bits(word, 6, 7), address - address % sizeof(u32));
}

}  // namespace hfb::sim::gfx9
