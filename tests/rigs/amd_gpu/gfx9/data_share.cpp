// DS: accesses to LDS, and the exchanges between lanes that use its crossbar.
#include <functional>

#include "tests/rigs/amd_gpu/gfx9/interpreter.h"
#include "tests/rigs/amd_gpu/gfx9/opcode_table.h"
#include "tests/rigs/amd_gpu/gfx9/transfer.h"

namespace hfb::sim::gfx9 {
namespace {

constexpr u32 kSwizzle = 61;
constexpr u32 kPermute = 62;
constexpr u32 kBackwardPermute = 63;

// The form of an atomic that returns the old value is this far above the one that does not.
constexpr u32 kReturningForm = 32;
constexpr u32 kReturningPackedForm = 160;

struct Operation {
  Transfer transfer;
  u32 pair_stride = 0;  // for two accesses in one, the unit of their offsets in elements
  bool returns_old_value = false;
};

struct Table : OpcodeTable<Operation, 256> {
  Table() {
    using enum Transfer::Part;
    add_family<u32, i32, float>(0);
    add_family<u64, i64, double>(64);
    add_atomic<float>(21, "ds_add_f32", std::plus{});
    add_atomic<double>(92, "ds_add_f64", std::plus{}, kFromGfx90a);
    add_packed_atomic(23, "ds_pk_add_f16", Transfer::atomic<u32>(kAddPackedF16));
    add_packed_atomic(24, "ds_pk_add_bf16", Transfer::atomic<u32>(kAddPackedBf16));
    add(30, "ds_write_b8", {Transfer::store(1)});
    add(31, "ds_write_b16", {Transfer::store(2)});
    add(57, "ds_read_i8", {Transfer::load_signed(1)});
    add(58, "ds_read_u8", {Transfer::load(1)});
    add(59, "ds_read_i16", {Transfer::load_signed(2)});
    add(60, "ds_read_u16", {Transfer::load(2)});
    add(84, "ds_write_b8_d16_hi", {Transfer::store(1, kHighHalf)});
    add(85, "ds_write_b16_d16_hi", {Transfer::store(2, kHighHalf)});
    add(86, "ds_read_u8_d16", {Transfer::load(1, kLowHalf)});
    add(87, "ds_read_u8_d16_hi", {Transfer::load(1, kHighHalf)});
    add(88, "ds_read_i8_d16", {Transfer::load_signed(1, kLowHalf)});
    add(89, "ds_read_i8_d16_hi", {Transfer::load_signed(1, kHighHalf)});
    add(90, "ds_read_u16_d16", {Transfer::load(2, kLowHalf)});
    add(91, "ds_read_u16_d16_hi", {Transfer::load(2, kHighHalf)});
    add(222, "ds_write_b96", {Transfer::store(12)});
    add(223, "ds_write_b128", {Transfer::store(16)});
    add(254, "ds_read_b96", {Transfer::load(12)});
    add(255, "ds_read_b128", {Transfer::load(16)});
  }

  template <class T, class Lambda>
  void add_atomic(u32 opcode, const char* name, Lambda update, Chips chips = {}) {
    add(opcode, name, {Transfer::atomic<T>(update)}, chips);
    add(opcode + kReturningForm, name, {.transfer = Transfer::atomic<T>(update), .returns_old_value = true}, chips);
  }

  void add_packed_atomic(u32 opcode, const char* name, Transfer transfer) {
    add(opcode, name, {transfer}, kFromGfx942);
    add(opcode + kReturningPackedForm, name, {.transfer = transfer, .returns_old_value = true}, kFromGfx942);
  }

  // What exists alike for 32 and for 64 bits.
  template <class Unsigned, class Signed, class Float>
  void add_family(u32 first) {
    constexpr u8 kSize = sizeof(Unsigned);
    constexpr auto kCompareAndStore = [](auto old, auto expected, auto data) { return old == expected ? data : old; };
    add_atomic<Unsigned>(first, "ds_add", std::plus{});
    add_atomic<Unsigned>(first + 1, "ds_sub", std::minus{});
    add_atomic<Unsigned>(first + 2, "ds_rsub", [](auto old, auto data) { return data - old; });
    add_atomic<Unsigned>(first + 3, "ds_inc", kIncrement);
    add_atomic<Unsigned>(first + 4, "ds_dec", kDecrement);
    add_atomic<Signed>(first + 5, "ds_min_i", kMinimum);
    add_atomic<Signed>(first + 6, "ds_max_i", kMaximum);
    add_atomic<Unsigned>(first + 7, "ds_min_u", kMinimum);
    add_atomic<Unsigned>(first + 8, "ds_max_u", kMaximum);
    add_atomic<Unsigned>(first + 9, "ds_and", std::bit_and{});
    add_atomic<Unsigned>(first + 10, "ds_or", std::bit_or{});
    add_atomic<Unsigned>(first + 11, "ds_xor", std::bit_xor{});
    add_atomic<Unsigned>(first + 12, "ds_mskor", [](auto old, auto mask, auto data) { return (old & ~mask) | data; });
    add(first + 13, "ds_write", {Transfer::store(kSize)});
    add(first + 14, "ds_write2", {Transfer::store(kSize), 1});
    add(first + 15, "ds_write2st64", {Transfer::store(kSize), 64});
    add_atomic<Unsigned>(first + 16, "ds_cmpst_b", kCompareAndStore);
    add_atomic<Float>(first + 17, "ds_cmpst_f", kCompareAndStore);
    add_atomic<Float>(first + 18, "ds_min_f", kMinimum);
    add_atomic<Float>(first + 19, "ds_max_f", kMaximum);
    add(first + 45, "ds_wrxchg_rtn", {.transfer = Transfer::atomic<Unsigned>(kSwap), .returns_old_value = true});
    add(first + 54, "ds_read", {Transfer::load(kSize)});
    add(first + 55, "ds_read2", {Transfer::load(kSize), 1});
    add(first + 56, "ds_read2st64", {Transfer::load(kSize), 64});
  }
};

u32 swizzle_source(u32 lane, u32 pattern) {
  if (pattern >= 0xc000) throw UnknownInstruction{};  // the rotate and FFT modes
  if (pattern >= 0x8000) return lane - lane % 4 + bits(pattern, lane % 4 * 2, 2);
  return (lane & 32) | (((lane & bits(pattern, 0, 5)) | bits(pattern, 5, 5)) ^ bits(pattern, 10, 5));
}

// An inactive lane gives zero.
void exchange(Wave& wave, u32 opcode, const Lanes& address, u32 offset, TransferRegisters registers) {
  const Lanes& data = opcode == kSwizzle ? address : wave.vgpr[registers.data];
  Lanes result{};
  for_each_lane(wave.exec(), [&](u32 lane) {
    const u32 other = opcode == kSwizzle ? swizzle_source(lane, offset) : (address[lane] + offset) / 4 % kLanes;
    if (opcode == kPermute) {
      result[other] = data[lane];
    } else if (bits(wave.exec(), other, 1) != 0) {
      result[lane] = data[other];
    }
  });
  for_each_lane(wave.exec(), [&](u32 lane) { wave.vgpr[registers.result][lane] = result[lane]; });
}

// Both take the number of waves less one, from the first active lane. The last to arrive sets it for the next time.
void synchronise_waves(Wave& wave, u32 opcode, const Lanes& counts) {
  constexpr u32 kInitialise = 153, kBarrier = 157;
  if (opcode != kInitialise && opcode != kBarrier) throw UnknownInstruction{};
  if (!wave.global_barrier) throw UnknownInstruction{"only a cooperative queue has the global wave sync unit"};
  GlobalBarrier& barrier = *wave.global_barrier;
  if (opcode == kBarrier && barrier.still_awaited > 0) {
    --barrier.still_awaited;
    wave.awaited_release = barrier.releases + 1;
    wave.state = Wave::State::kAtGlobalBarrier;
    return;
  }
  barrier.still_awaited = counts[static_cast<u32>(std::countr_zero(wave.exec())) % kLanes];
  ++barrier.releases;
}

}  // namespace

void execute_ds(Wave& wave, u32 word) {
  const u32 second = wave.fetch_word();
  const bool is_global_data_share = bits(word, 16, 1) != 0;
  const u32 opcode = bits(word, 17, 8);
  const Lanes& address = wave.vgpr[bits(second, 0, 8)];
  if (is_global_data_share) return synchronise_waves(wave, opcode, address);
  const u32 file = wave.first_data_register(bits(word, 25, 1) != 0);
  TransferRegisters registers{file + bits(second, 8, 8), file + bits(second, 16, 8), file + bits(second, 24, 8)};
  if (opcode >= kSwizzle && opcode <= kBackwardPermute)
    return exchange(wave, opcode, address, bits(word, 0, 16), registers);

  const Operation& operation = the<Table>().find(wave.chip, opcode);
  const Transfer& transfer = operation.transfer;
  registers.returns_old_value = operation.returns_old_value;
  const auto locate = [&](u32 offset) {
    LanePointers pointers;
    for_each_lane(wave.exec(), [&](u32 lane) { pointers[lane] = lds_pointer(wave, address[lane] + offset, transfer); });
    return pointers;
  };
  if (operation.pair_stride == 0) return perform(wave, transfer, locate(bits(word, 0, 16)), registers);

  const u32 unit = operation.pair_stride * transfer.size;
  const LanePointers later = locate(bits(word, 8, 8) * unit);
  perform(wave, transfer, locate(bits(word, 0, 8) * unit), registers);
  perform(wave, transfer, later, {.data = registers.second_data, .result = registers.result + transfer.registers()});
}

}  // namespace hfb::sim::gfx9
