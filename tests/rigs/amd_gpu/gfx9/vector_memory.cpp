// FLAT, GLOBAL, SCRATCH and MUBUF. They number their opcodes alike, and differ in how they form addresses.
#include <cmath>
#include <functional>

#include "tests/rigs/amd_gpu/gfx9/interpreter.h"
#include "tests/rigs/amd_gpu/gfx9/opcode_table.h"
#include "tests/rigs/amd_gpu/gfx9/transfer.h"

namespace hfb::sim::gfx9 {
namespace {

// Some chips have these in only some of the encodings.
constexpr u32 kAddF32 = 77;
constexpr u32 kAddF16Pair = 78;
constexpr u32 kAddBf16Pair = 82;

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
    add(kAddF32, "atomic_add_f32", Transfer::atomic<float>(std::plus{}), kFromGfx908);
    add(kAddF16Pair, "atomic_pk_add_f16", Transfer::atomic<u32>(kAddPackedF16), kFromGfx908);
    add(79, "atomic_add_f64", Transfer::atomic<double>(std::plus{}), kFromGfx90a);
    add(80, "atomic_min_f64", Transfer::atomic<double>([](double a, double b) { return std::fmin(a, b); }),
        kFromGfx90a);
    add(81, "atomic_max_f64", Transfer::atomic<double>([](double a, double b) { return std::fmax(a, b); }),
        kFromGfx90a);
    add(kAddBf16Pair, "atomic_pk_add_bf16", Transfer::atomic<u32>(kAddPackedBf16), kFromGfx942);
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

u8* flat_pointer(Wave& wave, u32 lane, Address address, const Transfer& transfer) {
  const auto offset = static_cast<u32>(address);
  if (address - offset == kLdsAperture) return lds_pointer(wave, offset, transfer);
  if (address - offset == kPrivateAperture) return private_pointer(wave, lane, offset, transfer);
  return global_pointer(wave, address, transfer);
}

// The chips that have this MUBUF opcode, if it writes back or invalidates a cache.
std::optional<Chips> cache_control(u32 opcode) {
  switch (opcode) {
    case 40:                      // buffer_wbl2
    case 41: return kFromGfx90a;  // buffer_invl2, later buffer_inv
    case 62:                      // buffer_wbinvl1
    case 63: return kUpToGfx90a;  // buffer_wbinvl1_vol
    default: return std::nullopt;
  }
}

struct BufferAccess {
  u32 resource;  // the first of four scalar registers
  u32 scalar_offset;
  Lanes offsets;
  TransferRegisters registers;
};

// The base and the scalar offset, which is the stack pointer, count the bytes of all lanes together.
void access_private_buffer(Wave& wave, const Transfer& transfer, const BufferAccess& access) {
  const u32 frame = (wave.sgpr[access.resource] + access.scalar_offset) / kLanes;
  LanePointers pointers;
  for_each_lane(wave.exec(), [&](u32 lane) {
    pointers[lane] = private_pointer(wave, lane, frame + access.offsets[lane], transfer);
  });
  perform(wave, transfer, pointers, access.registers);
}

// Each word is held against the buffer's size, without the scalar offset. Beyond it, loads give zero and stores are
// lost.
void access_raw_buffer(Wave& wave, Transfer transfer, BufferAccess access) {
  const Address base = bit_field(wave.pair(access.resource), 0, 48) + access.scalar_offset;
  const u32 size = wave.sgpr[access.resource + 2];
  const u32 parts = transfer.kind == Transfer::Kind::kAtomic ? 1 : transfer.registers();
  if (parts > 1) transfer.size = sizeof(u32);
  for (u32 part = 0; part < parts; ++part, ++access.registers.data, ++access.registers.result) {
    std::array<u64, kLanes> beyond{};
    LanePointers pointers;
    for_each_lane(wave.exec(), [&](u32 lane) {
      const u64 offset = access.offsets[lane] + part * sizeof(u32);
      pointers[lane] = offset + transfer.size <= size ? global_pointer(wave, base + offset, transfer)
                                                      : reinterpret_cast<u8*>(&beyond[lane]);
    });
    perform(wave, transfer, pointers, access.registers);
  }
}

}  // namespace

void execute_flat(Wave& wave, u32 word) {
  constexpr u32 kFlat = 0;
  constexpr u32 kScratch = 1;
  constexpr u32 kNoScalarAddress = 0x7f;

  const u32 second = wave.fetch_word();
  const u32 opcode = bits(word, 18, 7);
  const Transfer& transfer = the<Table>().find(wave.chip, opcode);
  const u32 segment = bits(word, 14, 2);
  if (segment == kScratch && transfer.kind == Transfer::Kind::kAtomic) throw kNotOnThisChip;
  const bool returns_old_value = bits(word, 16, 1) != 0;
  if (opcode == kAddF32 || opcode == kAddF16Pair) {
    if (segment == kFlat) wave.require(kFromGfx942);
    if (returns_old_value) wave.require(kFromGfx90a);
  }
  const u64 offset = segment == kFlat ? bits(word, 0, 12) : to_bits(bit_field<i64>(word, 0, 13));
  const u32 scalar = bits(second, 16, 7);
  const bool has_scalar = scalar != kNoScalarAddress;
  const Lanes& low = wave.vgpr[bits(second, 0, 8)];
  const Lanes& high = wave.vgpr[bits(second, 0, 8) + 1];

  // A scratch address has a scalar or a vector part. On gfx942 it may have both or neither, and the bit that asks for
  // a load into LDS elsewhere says whether it has a vector part.
  const bool has_free_scratch_address = segment == kScratch && wave.chip >= Chip::kGfx942;
  const bool bit_13 = bits(word, 13, 1) != 0;
  if (bit_13 && !has_free_scratch_address) throw UnknownInstruction{};
  const bool has_vector = has_free_scratch_address ? bit_13 : !has_scalar;

  LanePointers pointers;
  for_each_lane(wave.exec(), [&](u32 lane) {
    const Address wide = u64{high[lane]} << 32 | low[lane];
    if (segment == kFlat) {
      pointers[lane] = flat_pointer(wave, lane, wide + offset, transfer);
    } else if (segment == kScratch) {
      const u32 base = (has_scalar ? wave.sgpr[scalar] : 0) + (has_vector ? low[lane] : 0);
      pointers[lane] = private_pointer(wave, lane, static_cast<u32>(base + offset), transfer);
    } else {
      pointers[lane] = global_pointer(wave, (has_scalar ? wave.pair(scalar) + low[lane] : wide) + offset, transfer);
    }
  });
  const u32 file = wave.first_data_register(bits(second, 23, 1) != 0);
  const u32 data = file + bits(second, 8, 8);
  perform(wave, transfer, pointers, {data, data + transfer.registers(), file + bits(second, 24, 8), returns_old_value});
}

// Compilers use a swizzled buffer for private memory, and libraries use raw ones for their range check.
void execute_mubuf(Wave& wave, u32 word) {
  const u32 second = wave.fetch_word();
  const u32 opcode = bits(word, 18, 7);
  if (opcode < 8) return execute_buffer_format(wave, word, second);
  if (const std::optional<Chips> chips = cache_control(opcode)) return wave.require(*chips);
  const Transfer& transfer = the<Table>().find(wave.chip, opcode);
  if (opcode == kAddBf16Pair) throw kNotOnThisChip;
  const bool is_indexed = bits(word, 13, 1) != 0;
  const bool loads_into_lds = bits(word, 16, 1) != 0;
  if (is_indexed || loads_into_lds) throw UnknownInstruction{};

  const bool has_lane_offset = bits(word, 12, 1) != 0;
  const u32 data = wave.first_data_register(bits(second, 23, 1) != 0) + bits(second, 8, 8);
  BufferAccess access{.resource = bits(second, 16, 5) * 4,
                      .scalar_offset = static_cast<u32>(wave.scalar(bits(second, 24, 8), kTypeOf<u32>)),
                      .offsets = has_lane_offset ? wave.vgpr[bits(second, 0, 8)] : Lanes{},
                      .registers = {data, data + transfer.registers(), data, bits(word, 14, 1) != 0}};
  for (u32& offset : access.offsets) offset += bits(word, 0, 12);
  const bool is_swizzled = bits(wave.sgpr[access.resource + 1], 31, 1) != 0;
  if (is_swizzled) return access_private_buffer(wave, transfer, access);
  access_raw_buffer(wave, transfer, access);
}

}  // namespace hfb::sim::gfx9
