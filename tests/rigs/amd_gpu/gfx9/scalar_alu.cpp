// SOP2, SOP1, SOPK, SOPC and SOPP. An operation is a lambda whose signature gives the types of its operands.
#include <utility>

#include "tests/rigs/amd_gpu/events.h"
#include "tests/rigs/amd_gpu/gfx9/arithmetic.h"
#include "tests/rigs/amd_gpu/gfx9/interpreter.h"
#include "tests/rigs/amd_gpu/gfx9/opcode_table.h"

namespace hfb::sim::gfx9 {
namespace {

// A 16-bit immediate is presented as the literal.
struct Operands {
  u32 destination;
  u32 first;
  u32 second;
};

// A source type that reads the destination's present value.
template <class T>
struct Old {
  T value;
};

template <class T>
T read(const Wave& wave, u32 code, u32 destination) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(wave.scalar(code, kTypeOf<T>));
  } else {
    return {read<decltype(T::value)>(wave, destination, destination)};
  }
}

template <class Lambda, class Result, class... Sources>
void evaluate(Wave& wave, Operands operands, Result (Lambda::*)(Wave&, Sources...) const) {
  const auto call = [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    return Lambda{}(wave, read<Sources>(wave, kIndex == 0 ? operands.first : operands.second, operands.destination)...);
  };
  constexpr std::index_sequence_for<Sources...> kIndices;
  if constexpr (std::is_void_v<Result>) {
    call(kIndices);
  } else if constexpr (sizeof(Result) == 8) {
    wave.set_pair(operands.destination, to_bits(call(kIndices)));
  } else {
    wave.sgpr[operands.destination] = to_bits(call(kIndices));
  }
}

struct Operation {
  Operation() = default;
  template <class Lambda>
  Operation(Lambda) : run([](Wave& wave, Operands operands) { evaluate(wave, operands, &Lambda::operator()); }) {}

  void (*run)(Wave&, Operands) = nullptr;
};

using Table = OpcodeTable<Operation, 64>;

// These set SCC from a result, and return the result.
template <class T>
T nonzero(Wave& wave, T result) {
  wave.scc = result != 0;
  return result;
}
u32 carry(Wave& wave, u64 exact) {
  wave.scc = high_word(exact) != 0;
  return static_cast<u32>(exact);
}
i32 overflow(Wave& wave, i64 exact) {
  wave.scc = exact != static_cast<i32>(exact);
  return static_cast<i32>(exact);
}
template <class T>
T choose(Wave& wave, bool first, T a, T b) {
  wave.scc = first;
  return first ? a : b;
}

// Returns the old mask.
u64 replace_exec(Wave& wave, u64 mask) {
  const u64 old = wave.exec();
  wave.set_pair(kExec, nonzero(wave, mask));
  return old;
}

void branch_if(Wave& wave, bool taken, i16 words) {
  if (taken) wave.pc += static_cast<u64>(i64{words} * 4);
}

// A bitwise operation has a 32-bit form, with the 64-bit one at the next opcode.
template <class Lambda>
void add_bitwise(Table& t, u32 opcode, const char* name, Lambda) {
  t.add(opcode, name, [](Wave& w, u32 a, u32 b) { return nonzero<u32>(w, Lambda{}(a, b)); });
  t.add(opcode + 1, name, [](Wave& w, u64 a, u64 b) { return nonzero<u64>(w, Lambda{}(a, b)); });
}

// The six comparisons of one type. `Second` differs from T where it is an immediate.
template <class T, class Second = T>
void add_comparisons(Table& t, u32 opcode, const char* name) {
  t.add(opcode, name, [](Wave& w, T a, Second b) { w.scc = a == b; });
  t.add(opcode + 1, name, [](Wave& w, T a, Second b) { w.scc = a != b; });
  t.add(opcode + 2, name, [](Wave& w, T a, Second b) { w.scc = a > b; });
  t.add(opcode + 3, name, [](Wave& w, T a, Second b) { w.scc = a >= b; });
  t.add(opcode + 4, name, [](Wave& w, T a, Second b) { w.scc = a < b; });
  t.add(opcode + 5, name, [](Wave& w, T a, Second b) { w.scc = a <= b; });
}

template <class T>
T extract(Wave& wave, T value, u32 field) {
  return nonzero(wave, bit_field(value, bits(field, 0, 6), bits(field, 16, 7)));
}

Table sop2_table() {
  Table t;
  t.add(0, "s_add_u32", [](Wave& w, u32 a, u32 b) { return carry(w, u64{a} + b); });
  t.add(1, "s_sub_u32", [](Wave& w, u32 a, u32 b) { return carry(w, u64{a} - b); });
  t.add(2, "s_add_i32", [](Wave& w, i32 a, i32 b) { return overflow(w, i64{a} + b); });
  t.add(3, "s_sub_i32", [](Wave& w, i32 a, i32 b) { return overflow(w, i64{a} - b); });
  t.add(4, "s_addc_u32", [](Wave& w, u32 a, u32 b) { return carry(w, u64{a} + b + w.scc); });
  t.add(5, "s_subb_u32", [](Wave& w, u32 a, u32 b) { return carry(w, u64{a} - b - w.scc); });
  t.add(6, "s_min_i32", [](Wave& w, i32 a, i32 b) { return choose(w, a < b, a, b); });
  t.add(7, "s_min_u32", [](Wave& w, u32 a, u32 b) { return choose(w, a < b, a, b); });
  t.add(8, "s_max_i32", [](Wave& w, i32 a, i32 b) { return choose(w, a > b, a, b); });
  t.add(9, "s_max_u32", [](Wave& w, u32 a, u32 b) { return choose(w, a > b, a, b); });
  t.add(10, "s_cselect_b32", [](Wave& w, u32 a, u32 b) { return w.scc ? a : b; });
  t.add(11, "s_cselect_b64", [](Wave& w, u64 a, u64 b) { return w.scc ? a : b; });
  add_bitwise(t, 12, "s_and", [](auto a, auto b) { return a & b; });
  add_bitwise(t, 14, "s_or", [](auto a, auto b) { return a | b; });
  add_bitwise(t, 16, "s_xor", [](auto a, auto b) { return a ^ b; });
  add_bitwise(t, 18, "s_andn2", [](auto a, auto b) { return a & ~b; });
  add_bitwise(t, 20, "s_orn2", [](auto a, auto b) { return a | ~b; });
  add_bitwise(t, 22, "s_nand", [](auto a, auto b) { return ~(a & b); });
  add_bitwise(t, 24, "s_nor", [](auto a, auto b) { return ~(a | b); });
  add_bitwise(t, 26, "s_xnor", [](auto a, auto b) { return ~(a ^ b); });
  t.add(28, "s_lshl_b32", [](Wave& w, u32 a, u32 b) { return nonzero(w, shift_left(a, b)); });
  t.add(29, "s_lshl_b64", [](Wave& w, u64 a, u32 b) { return nonzero(w, shift_left(a, b)); });
  t.add(30, "s_lshr_b32", [](Wave& w, u32 a, u32 b) { return nonzero(w, shift_right(a, b)); });
  t.add(31, "s_lshr_b64", [](Wave& w, u64 a, u32 b) { return nonzero(w, shift_right(a, b)); });
  t.add(32, "s_ashr_i32", [](Wave& w, i32 a, u32 b) { return nonzero(w, shift_right(a, b)); });
  t.add(33, "s_ashr_i64", [](Wave& w, i64 a, u32 b) { return nonzero(w, shift_right(a, b)); });
  t.add(34, "s_bfm_b32", [](Wave&, u32 a, u32 b) { return bit_mask<u32>(a, b); });
  t.add(35, "s_bfm_b64", [](Wave&, u32 a, u32 b) { return bit_mask<u64>(a, b); });
  t.add(36, "s_mul_i32", [](Wave&, u32 a, u32 b) { return a * b; });
  t.add(37, "s_bfe_u32", [](Wave& w, u32 a, u32 b) { return extract(w, a, b); });
  t.add(38, "s_bfe_i32", [](Wave& w, i32 a, u32 b) { return extract(w, a, b); });
  t.add(39, "s_bfe_u64", [](Wave& w, u64 a, u32 b) { return extract(w, a, b); });
  t.add(40, "s_bfe_i64", [](Wave& w, i64 a, u32 b) { return extract(w, a, b); });
  t.add(42, "s_absdiff_i32",
        [](Wave& w, u32 a, u32 b) { return nonzero(w, from_bits<i32>(a - b) < 0 ? b - a : a - b); });
  t.add(44, "s_mul_hi_u32", [](Wave&, u32 a, u32 b) { return high_word(u64{a} * b); });
  t.add(45, "s_mul_hi_i32", [](Wave&, i32 a, i32 b) { return high_word(i64{a} * b); });
  t.add(46, "s_lshl1_add_u32", [](Wave& w, u32 a, u32 b) { return carry(w, (u64{a} << 1) + b); });
  t.add(47, "s_lshl2_add_u32", [](Wave& w, u32 a, u32 b) { return carry(w, (u64{a} << 2) + b); });
  t.add(48, "s_lshl3_add_u32", [](Wave& w, u32 a, u32 b) { return carry(w, (u64{a} << 3) + b); });
  t.add(49, "s_lshl4_add_u32", [](Wave& w, u32 a, u32 b) { return carry(w, (u64{a} << 4) + b); });
  t.add(50, "s_pack_ll_b32_b16", [](Wave&, u32 a, u32 b) { return (a & 0xffff) | b << 16; });
  t.add(51, "s_pack_lh_b32_b16", [](Wave&, u32 a, u32 b) { return (a & 0xffff) | (b & 0xffff0000); });
  t.add(52, "s_pack_hh_b32_b16", [](Wave&, u32 a, u32 b) { return a >> 16 | (b & 0xffff0000); });
  return t;
}

// M0 holds the VGPR index in its low byte, and in bits 12 to 15 the operands that it applies to.
void set_vgpr_index(Wave& wave, u32 index) { wave.sgpr[kM0] = (wave.sgpr[kM0] & ~0xffU) | bits(index, 0, 8); }
void set_indexed_operands(Wave& wave, u32 mask) {
  wave.sgpr[kM0] = (wave.sgpr[kM0] & ~0xf000U) | bits(mask, 0, 4) << 12;
}

Table sop1_table() {
  Table t;
  t.add(0, "s_mov_b32", [](Wave&, u32 a) { return a; });
  t.add(1, "s_mov_b64", [](Wave&, u64 a) { return a; });
  t.add(2, "s_cmov_b32", [](Wave& w, u32 a, Old<u32> d) { return w.scc ? a : d.value; });
  t.add(3, "s_cmov_b64", [](Wave& w, u64 a, Old<u64> d) { return w.scc ? a : d.value; });
  t.add(4, "s_not_b32", [](Wave& w, u32 a) { return nonzero(w, ~a); });
  t.add(5, "s_not_b64", [](Wave& w, u64 a) { return nonzero(w, ~a); });
  t.add(8, "s_brev_b32", [](Wave&, u32 a) { return reverse_bits(a); });
  t.add(9, "s_brev_b64", [](Wave&, u64 a) { return reverse_bits(a); });
  t.add(10, "s_bcnt0_i32_b32", [](Wave& w, u32 a) { return nonzero(w, std::popcount(~a)); });
  t.add(11, "s_bcnt0_i32_b64", [](Wave& w, u64 a) { return nonzero(w, std::popcount(~a)); });
  t.add(12, "s_bcnt1_i32_b32", [](Wave& w, u32 a) { return nonzero(w, std::popcount(a)); });
  t.add(13, "s_bcnt1_i32_b64", [](Wave& w, u64 a) { return nonzero(w, std::popcount(a)); });
  t.add(14, "s_ff0_i32_b32", [](Wave&, u32 a) { return first_one_from_low(~a); });
  t.add(15, "s_ff0_i32_b64", [](Wave&, u64 a) { return first_one_from_low(~a); });
  t.add(16, "s_ff1_i32_b32", [](Wave&, u32 a) { return first_one_from_low(a); });
  t.add(17, "s_ff1_i32_b64", [](Wave&, u64 a) { return first_one_from_low(a); });
  t.add(18, "s_flbit_i32_b32", [](Wave&, u32 a) { return first_one_from_high(a); });
  t.add(19, "s_flbit_i32_b64", [](Wave&, u64 a) { return first_one_from_high(a); });
  t.add(20, "s_flbit_i32", [](Wave&, i32 a) { return first_unlike_sign(a); });
  t.add(21, "s_flbit_i32_i64", [](Wave&, i64 a) { return first_unlike_sign(a); });
  t.add(22, "s_sext_i32_i8", [](Wave&, i32 a) { return bit_field(a, 0, 8); });
  t.add(23, "s_sext_i32_i16", [](Wave&, i32 a) { return bit_field(a, 0, 16); });
  t.add(24, "s_bitset0_b32", [](Wave&, u32 a, Old<u32> d) { return d.value & ~shift_left<u32>(1, a); });
  t.add(25, "s_bitset0_b64", [](Wave&, u32 a, Old<u64> d) { return d.value & ~shift_left<u64>(1, a); });
  t.add(26, "s_bitset1_b32", [](Wave&, u32 a, Old<u32> d) { return d.value | shift_left<u32>(1, a); });
  t.add(27, "s_bitset1_b64", [](Wave&, u32 a, Old<u64> d) { return d.value | shift_left<u64>(1, a); });
  t.add(28, "s_getpc_b64", [](Wave& w) { return w.pc; });
  t.add(29, "s_setpc_b64", [](Wave& w, u64 a) { w.pc = a; });
  t.add(30, "s_swappc_b64", [](Wave& w, u64 a) { return std::exchange(w.pc, a); });
  t.add(32, "s_and_saveexec_b64", [](Wave& w, u64 a) { return replace_exec(w, a & w.exec()); });
  t.add(33, "s_or_saveexec_b64", [](Wave& w, u64 a) { return replace_exec(w, a | w.exec()); });
  t.add(34, "s_xor_saveexec_b64", [](Wave& w, u64 a) { return replace_exec(w, a ^ w.exec()); });
  t.add(35, "s_andn2_saveexec_b64", [](Wave& w, u64 a) { return replace_exec(w, a & ~w.exec()); });
  t.add(36, "s_orn2_saveexec_b64", [](Wave& w, u64 a) { return replace_exec(w, a | ~w.exec()); });
  t.add(37, "s_nand_saveexec_b64", [](Wave& w, u64 a) { return replace_exec(w, ~(a & w.exec())); });
  t.add(38, "s_nor_saveexec_b64", [](Wave& w, u64 a) { return replace_exec(w, ~(a | w.exec())); });
  t.add(39, "s_xnor_saveexec_b64", [](Wave& w, u64 a) { return replace_exec(w, ~(a ^ w.exec())); });
  t.add(48, "s_abs_i32", [](Wave& w, i32 a) { return nonzero(w, a < 0 ? -to_bits(a) : to_bits(a)); });
  t.add(50, "s_set_gpr_idx_idx", [](Wave& w, u32 a) { set_vgpr_index(w, a); });
  t.add(51, "s_andn1_saveexec_b64", [](Wave& w, u64 a) { return replace_exec(w, ~a & w.exec()); });
  t.add(52, "s_orn1_saveexec_b64", [](Wave& w, u64 a) { return replace_exec(w, ~a | w.exec()); });
  return t;
}

// The immediate of s_getreg and s_setreg.
struct RegisterField {
  static constexpr u32 kMode = 1;
  static constexpr u32 kHardwareId = 4;
  static constexpr u32 kMemoryBases = 15;
  static constexpr u32 kChipletId = 20;

  explicit RegisterField(u32 immediate)
      : id(bits(immediate, 0, 6)), first(bits(immediate, 6, 5)), count(bits(immediate, 11, 5) + 1) {}

  u32 id;
  u32 first;
  u32 count;
};

u32 get_register(const Wave& wave, RegisterField field) {
  switch (field.id) {
    case RegisterField::kMode: return bits(wave.mode, field.first, field.count);
    case RegisterField::kHardwareId: return 0;
    case RegisterField::kChipletId: wave.require(kFromGfx942); return 0;
    case RegisterField::kMemoryBases:
      return bits(kLdsAperture >> 32 | kPrivateAperture >> 48, field.first, field.count);
    default: throw UnknownInstruction{};
  }
}

void set_register(Wave& wave, RegisterField field, u32 value) {
  const auto mask = static_cast<u32>(bit_mask<u64>(field.count, field.first));
  wave.mode = (wave.mode & ~mask) | (value << field.first & mask);
  const bool rounds_to_nearest = bits(wave.mode, 0, 4) == 0;
  if (field.id != RegisterField::kMode || !rounds_to_nearest) throw UnknownInstruction{};
}

// The first operand is the destination register, and the second the immediate.
Table sopk_table() {
  Table t;
  t.add(0, "s_movk_i32", [](Wave&, i32, i16 k) { return i32{k}; });
  t.add(1, "s_cmovk_i32", [](Wave& w, i32 d, i16 k) { return w.scc ? k : d; });
  add_comparisons<i32, i16>(t, 2, "s_cmpk_*_i32");
  add_comparisons<u32, u16>(t, 8, "s_cmpk_*_u32");
  t.add(14, "s_addk_i32", [](Wave& w, i32 d, i16 k) { return overflow(w, i64{d} + k); });
  t.add(15, "s_mulk_i32", [](Wave&, i32 d, i16 k) { return static_cast<i32>(i64{d} * k); });
  t.add(17, "s_getreg_b32", [](Wave& w, u32, u16 k) { return get_register(w, RegisterField(k)); });
  t.add(18, "s_setreg_b32", [](Wave& w, u32 d, u16 k) { set_register(w, RegisterField(k), d); });
  t.add(20, "s_setreg_imm32_b32", [](Wave& w, u32, u16 k) { set_register(w, RegisterField(k), w.fetch_word()); });
  t.add(21, "s_call_b64", [](Wave& w, u32, i16 k) { return std::exchange(w.pc, w.pc + to_bits(i64{k} * 4)); });
  return t;
}

constexpr u32 kSetGprIdxOn = 17;

Table sopc_table() {
  Table t;
  add_comparisons<i32>(t, 0, "s_cmp_*_i32");
  add_comparisons<u32>(t, 6, "s_cmp_*_u32");
  t.add(12, "s_bitcmp0_b32", [](Wave& w, u32 a, u32 b) { w.scc = bit_field(a, b, 1) == 0; });
  t.add(13, "s_bitcmp1_b32", [](Wave& w, u32 a, u32 b) { w.scc = bit_field(a, b, 1) == 1; });
  t.add(14, "s_bitcmp0_b64", [](Wave& w, u64 a, u32 b) { w.scc = bit_field(a, b, 1) == 0; });
  t.add(15, "s_bitcmp1_b64", [](Wave& w, u64 a, u32 b) { w.scc = bit_field(a, b, 1) == 1; });
  t.add(kSetGprIdxOn, "s_set_gpr_idx_on", [](Wave& w, u32 a) {
    set_vgpr_index(w, a);
    w.indexes_vgprs = true;
  });
  t.add(18, "s_cmp_eq_u64", [](Wave& w, u64 a, u64 b) { w.scc = a == b; });
  t.add(19, "s_cmp_lg_u64", [](Wave& w, u64 a, u64 b) { w.scc = a != b; });
  return t;
}

void send_message(u32 message) {
  constexpr u32 kInterrupt = 1;
  if (message != kInterrupt) throw UnknownInstruction{};
  the<Events>().deliver_mailboxes();
}

void trap(u32 id) {
  constexpr u32 kDebugTrap = 3;  // does nothing without a debugger
  if (id != kDebugTrap) throw Trap{};
}

// Every instruction completes before the next starts, so waits and hints have nothing to do.
Table sopp_table() {
  Table t;
  t.add(0, "s_nop", [](Wave&) {});
  t.add(1, "s_endpgm", [](Wave& w) { w.state = Wave::State::kEnded; });
  t.add(2, "s_branch", [](Wave& w, i16 k) { branch_if(w, true, k); });
  t.add(3, "s_wakeup", [](Wave&) {});
  t.add(4, "s_cbranch_scc0", [](Wave& w, i16 k) { branch_if(w, !w.scc, k); });
  t.add(5, "s_cbranch_scc1", [](Wave& w, i16 k) { branch_if(w, w.scc, k); });
  t.add(6, "s_cbranch_vccz", [](Wave& w, i16 k) { branch_if(w, w.pair(kVcc) == 0, k); });
  t.add(7, "s_cbranch_vccnz", [](Wave& w, i16 k) { branch_if(w, w.pair(kVcc) != 0, k); });
  t.add(8, "s_cbranch_execz", [](Wave& w, i16 k) { branch_if(w, w.exec() == 0, k); });
  t.add(9, "s_cbranch_execnz", [](Wave& w, i16 k) { branch_if(w, w.exec() != 0, k); });
  t.add(10, "s_barrier", [](Wave& w) { w.state = Wave::State::kAtBarrier; });
  t.add(12, "s_waitcnt", [](Wave&) {});
  t.add(14, "s_sleep", [](Wave& w) { w.state = Wave::State::kSleeping; });
  t.add(15, "s_setprio", [](Wave&) {});
  t.add(16, "s_sendmsg", [](Wave&, u16 k) { send_message(k); });
  t.add(18, "s_trap", [](Wave&, u16 k) { trap(k); });
  t.add(19, "s_icache_inv", [](Wave&) {});
  t.add(28, "s_set_gpr_idx_off", [](Wave& w) { w.indexes_vgprs = false; });
  t.add(29, "s_set_gpr_idx_mode", [](Wave& w, u16 k) { set_indexed_operands(w, k); });
  return t;
}

struct Tables {
  Table sop2 = sop2_table();
  Table sop1 = sop1_table();
  Table sopk = sopk_table();
  Table sopc = sopc_table();
  Table sopp = sopp_table();
};

}  // namespace

void execute_scalar_alu(Wave& wave, u32 word) {
  constexpr u32 kSopk = 0b1011;
  constexpr u32 kSop1 = 0b1'0111'1101;
  constexpr u32 kSopc = 0b1'0111'1110;
  constexpr u32 kSopp = 0b1'0111'1111;

  const Tables& tables = the<Tables>();
  const u32 encoding = bits(word, 23, 9);
  const u32 high = bits(word, 16, 7);
  const u32 middle = bits(word, 8, 8);
  const u32 low = bits(word, 0, 8);
  wave.literal = bits(word, 0, 16);
  if (encoding == kSopp) return tables.sopp.find(wave.chip, high).run(wave, {.first = kLiteral});
  if (encoding < kSop1 && bits(word, 28, 4) == kSopk)
    return tables.sopk.find(wave.chip, bits(word, 23, 5)).run(wave, {high, high, kLiteral});

  if (low == kLiteral || middle == kLiteral) wave.literal = wave.fetch_word();
  if (encoding == kSop1) return tables.sop1.find(wave.chip, middle).run(wave, {high, low});
  if (encoding != kSopc) return tables.sop2.find(wave.chip, bits(word, 23, 7)).run(wave, {high, low, middle});
  tables.sopc.find(wave.chip, high).run(wave, {.first = low, .second = middle});
  // Its second field is the value itself, and not an operand code.
  if (high == kSetGprIdxOn) set_indexed_operands(wave, middle);
}

}  // namespace hfb::sim::gfx9
