// FLAT, GLOBAL, SCRATCH and MUBUF. They number their opcodes alike, and differ in how they form addresses.
#include <functional>

#include "tests/rigs/amd_gpu/gfx9/interpreter.h"
#include "tests/rigs/amd_gpu/gfx9/opcode_table.h"
#include "tests/rigs/amd_gpu/gfx9/transfer.h"

namespace hfb::sim::gfx9 {
namespace {

struct Table : OpcodeTable<Transfer, 128> {
  Table() {
    using enum Transfer::Part;
    add(16, "load_ubyte", Transfer::load(1));
    add(17, "load_sbyte", Transfer::load_signed(1));
    add(18, "load_ushort", Transfer::load(2));
    add(19, "load_sshort", Transfer::load_signed(2));
    add(20, "load_dword", Transfer::load(4));
    add(21, "load_dwordx2", Transfer::load(8));
    add(22, "load_dwordx3", Transfer::load(12));
    add(23, "load_dwordx4", Transfer::load(16));
    add(24, "store_byte", Transfer::store(1));
    add(25, "store_byte_d16_hi", Transfer::store(1, kHighHalf));
    add(26, "store_short", Transfer::store(2));
    add(27, "store_short_d16_hi", Transfer::store(2, kHighHalf));
    add(28, "store_dword", Transfer::store(4));
    add(29, "store_dwordx2", Transfer::store(8));
    add(30, "store_dwordx3", Transfer::store(12));
    add(31, "store_dwordx4", Transfer::store(16));
    add(32, "load_ubyte_d16", Transfer::load(1, kLowHalf));
    add(33, "load_ubyte_d16_hi", Transfer::load(1, kHighHalf));
    add(34, "load_sbyte_d16", Transfer::load_signed(1, kLowHalf));
    add(35, "load_sbyte_d16_hi", Transfer::load_signed(1, kHighHalf));
    add(36, "load_short_d16", Transfer::load(2, kLowHalf));
    add(37, "load_short_d16_hi", Transfer::load(2, kHighHalf));
    add_atomics<u32, i32>(64);
    add_atomics<u64, i64>(96);
    add(77, "atomic_add_f32", Transfer::atomic<float>(std::plus{}));
    add(79, "atomic_add_f64", Transfer::atomic<double>(std::plus{}));
  }

  template <class Unsigned, class Signed>
  void add_atomics(u32 first) {
    constexpr auto kCompareAndSwap = [](auto old, auto data, auto expected) { return old == expected ? data : old; };
    add(first, "atomic_swap", Transfer::atomic<Unsigned>(kSwap));
    add(first + 1, "atomic_cmpswap", Transfer::atomic<Unsigned>(kCompareAndSwap));
    add(first + 2, "atomic_add", Transfer::atomic<Unsigned>(std::plus{}));
    add(first + 3, "atomic_sub", Transfer::atomic<Unsigned>(std::minus{}));
    add(first + 4, "atomic_smin", Transfer::atomic<Signed>(kMinimum));
    add(first + 5, "atomic_umin", Transfer::atomic<Unsigned>(kMinimum));
    add(first + 6, "atomic_smax", Transfer::atomic<Signed>(kMaximum));
    add(first + 7, "atomic_umax", Transfer::atomic<Unsigned>(kMaximum));
    add(first + 8, "atomic_and", Transfer::atomic<Unsigned>(std::bit_and{}));
    add(first + 9, "atomic_or", Transfer::atomic<Unsigned>(std::bit_or{}));
    add(first + 10, "atomic_xor", Transfer::atomic<Unsigned>(std::bit_xor{}));
    add(first + 11, "atomic_inc", Transfer::atomic<Unsigned>(kIncrement));
    add(first + 12, "atomic_dec", Transfer::atomic<Unsigned>(kDecrement));
  }
};

// On gfx90a this bit selects the accumulation registers.
bool uses_agprs(u32 second_word) { return bits(second_word, 23, 1) != 0; }

u8* flat_pointer(Wave& wave, u32 lane, Address address, const Transfer& transfer) {
  const auto offset = static_cast<u32>(address);
  if (address - offset == kLdsAperture) return lds_pointer(wave, offset, transfer);
  if (address - offset == kPrivateAperture) return private_pointer(wave, lane, offset, transfer);
  return global_pointer(wave, address, transfer);
}

}  // namespace

void execute_flat(Wave& wave, u32 word) {
  constexpr u32 kFlat = 0;
  constexpr u32 kScratch = 1;
  constexpr u32 kNoScalarAddress = 0x7f;

  const u32 second = wave.fetch_word();
  const Transfer& transfer = the<Table>()[bits(word, 18, 7)];
  const bool loads_into_lds = bits(word, 13, 1) != 0;
  if (loads_into_lds || uses_agprs(second)) throw UnknownInstruction{};
  const u32 segment = bits(word, 14, 2);
  const u64 offset = segment == kFlat ? bits(word, 0, 12) : to_bits(bit_field<i64>(word, 0, 13));
  const u32 scalar = bits(second, 16, 7);
  const bool has_scalar = scalar != kNoScalarAddress;
  const Lanes& low = wave.vgpr[bits(second, 0, 8)];
  const Lanes& high = wave.vgpr[bits(second, 0, 8) + 1];

  LanePointers pointers;
  for_each_lane(wave.exec(), [&](u32 lane) {
    const Address wide = u64{high[lane]} << 32 | low[lane];
    if (segment == kFlat) {
      pointers[lane] = flat_pointer(wave, lane, wide + offset, transfer);
    } else if (segment == kScratch) {
      const u32 base = has_scalar ? wave.sgpr[scalar] : low[lane];
      pointers[lane] = private_pointer(wave, lane, static_cast<u32>(base + offset), transfer);
    } else {
      pointers[lane] = global_pointer(wave, (has_scalar ? wave.pair(scalar) + low[lane] : wide) + offset, transfer);
    }
  });
  const u32 data = bits(second, 8, 8);
  perform(wave, transfer, pointers, {data, data + transfer.registers(), bits(second, 24, 8), bits(word, 16, 1) != 0});
}

// Compilers use buffers only for private memory, so that is the only kind simulated.
void execute_mubuf(Wave& wave, u32 word) {
  // buffer_wbl2, buffer_invl2, buffer_wbinvl1 and buffer_wbinvl1_vol
  constexpr std::array<u32, 4> kCacheOpcodes{40, 41, 62, 63};

  const u32 second = wave.fetch_word();
  const u32 opcode = bits(word, 18, 7);
  if (std::ranges::count(kCacheOpcodes, opcode) != 0) return;
  const Transfer& transfer = the<Table>()[opcode];
  const u32 resource = bits(second, 16, 5) * 4;
  const bool is_swizzled = bits(wave.sgpr[resource + 1], 31, 1) != 0;
  const bool is_indexed = bits(word, 13, 1) != 0;
  const bool loads_into_lds = bits(word, 16, 1) != 0;
  if (!is_swizzled || is_indexed || loads_into_lds || uses_agprs(second)) throw UnknownInstruction{};

  // The base and the scalar offset, which is the stack pointer, count the bytes of all lanes together.
  const u32 wave_offset = wave.sgpr[resource] + static_cast<u32>(wave.scalar(bits(second, 24, 8), kTypeOf<u32>));
  const u32 offset = wave_offset / kLanes + bits(word, 0, 12);
  const bool has_lane_offset = bits(word, 12, 1) != 0;
  const Lanes& lane_offset = wave.vgpr[bits(second, 0, 8)];

  LanePointers pointers;
  for_each_lane(wave.exec(), [&](u32 lane) {
    pointers[lane] = private_pointer(wave, lane, offset + (has_lane_offset ? lane_offset[lane] : 0), transfer);
  });
  const u32 data = bits(second, 8, 8);
  perform(wave, transfer, pointers, {data, data + transfer.registers(), data, bits(word, 14, 1) != 0});
}

}  // namespace hfb::sim::gfx9
