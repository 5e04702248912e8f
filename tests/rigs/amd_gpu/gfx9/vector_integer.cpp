// The integer and bitwise opcodes of the vector ALU.
#include "tests/rigs/amd_gpu/gfx9/vector_operation.h"

namespace hfb::sim::gfx9 {
namespace {

Flagged<u32> add_with_carry(u32 a, u32 b, u32 carry) { return {a + b + carry, a + b < a || a + b + carry < carry}; }
Flagged<u32> subtract_with_borrow(u32 a, u32 b, u32 borrow) { return {a - b - borrow, a < b || a - b < borrow}; }

i64 signed24(i32 value) { return bit_field(value, 0, 24); }
u64 unsigned24(u32 value) { return bits(value, 0, 24); }

template <class Word>
u32 low_word(Word value) {
  return static_cast<u32>(value);
}
template <class Word>
u16 low_half(Word value) {
  return static_cast<u16>(value);
}

template <class T>
T median(T a, T b, T c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

u32 distance(u32 a, u32 b) { return a > b ? a - b : b - a; }

// Adds `term` of each pair of `width`-bit elements to `sum`.
template <class T, class Term>
u32 sum_elements(T a, T b, u32 width, u32 sum, Term term) {
  for (u32 first = 0; first < 32; first += width) sum += term(bit_field(a, first, width), bit_field(b, first, width));
  return sum;
}

template <class T, u32 kElementWidth>
constexpr auto kDot = [](T a, T b, u32 sum) {
  return sum_elements(a, b, kElementWidth, sum, [](T x, T y) { return to_bits(x) * to_bits(y); });
};

template <class T, u32 kElementWidth>
constexpr auto kClampedDot = [](T a, T b, T sum) {
  i64 total = sum;
  for (u32 first = 0; first < 32; first += kElementWidth) {
    total += i64{bit_field(a, first, kElementWidth)} * bit_field(b, first, kElementWidth);
  }
  return saturate<T>(total);
};

// Each byte of the selector picks a byte of the two sources, the sign of one of their halves, 0x00 or 0xff.
u32 permute_bytes(u32 high, u32 low, u32 selectors) {
  const u64 both = u64{high} << 32 | low;
  u32 result = 0;
  for (u32 first = 0; first < 32; first += 8) {
    const u32 selector = bits(selectors, first, 8);
    u32 byte = selector == 12 ? 0 : 0xff;
    if (selector < 8) {
      byte = bits(both, selector * 8, 8);
    } else if (selector < 12) {
      byte *= bits(both, (selector - 8) * 16 + 15, 1);
    }
    result |= byte << first;
  }
  return result;
}

u32 ones_below(u64 mask, LaneId lane) { return to_bits(std::popcount(mask & bit_mask<u64>(lane.value, 0))); }

void add_arithmetic(VectorTable& t) {
  t.add(262, "v_mul_i32_i24", [](i32 a, i32 b) { return low_word(signed24(a) * signed24(b)); });
  t.add(263, "v_mul_hi_i32_i24", [](i32 a, i32 b) { return high_word(signed24(a) * signed24(b)); });
  t.add(264, "v_mul_u32_u24", [](u32 a, u32 b) { return low_word(unsigned24(a) * unsigned24(b)); });
  t.add(265, "v_mul_hi_u32_u24", [](u32 a, u32 b) { return high_word(unsigned24(a) * unsigned24(b)); });
  t.add(268, "v_min_i32", [](i32 a, i32 b) { return std::min(a, b); });
  t.add(269, "v_max_i32", [](i32 a, i32 b) { return std::max(a, b); });
  t.add(270, "v_min_u32", [](u32 a, u32 b) { return std::min(a, b); });
  t.add(271, "v_max_u32", [](u32 a, u32 b) { return std::max(a, b); });
  t.add(281, "v_add_co_u32", [](u32 a, u32 b) { return add_with_carry(a, b, 0); });
  t.add(282, "v_sub_co_u32", [](u32 a, u32 b) { return subtract_with_borrow(a, b, 0); });
  t.add(283, "v_subrev_co_u32", [](u32 a, u32 b) { return subtract_with_borrow(b, a, 0); });
  t.add(284, "v_addc_co_u32", [](u32 a, u32 b, Flag c) { return add_with_carry(a, b, c.value); });
  t.add(285, "v_subb_co_u32", [](u32 a, u32 b, Flag c) { return subtract_with_borrow(a, b, c.value); });
  t.add(286, "v_subbrev_co_u32", [](u32 a, u32 b, Flag c) { return subtract_with_borrow(b, a, c.value); });
  t.add(308, "v_add_u32", [](u32 a, u32 b) { return a + b; });
  t.add(309, "v_sub_u32", [](u32 a, u32 b) { return a - b; });
  t.add(310, "v_subrev_u32", [](u32 a, u32 b) { return b - a; });
  t.add(450, "v_mad_i32_i24", [](i32 a, i32 b, i32 c) { return low_word(signed24(a) * signed24(b) + c); });
  t.add(451, "v_mad_u32_u24", [](u32 a, u32 b, u32 c) { return low_word(unsigned24(a) * unsigned24(b) + c); });
  t.add(465, "v_min3_i32", [](i32 a, i32 b, i32 c) { return std::min({a, b, c}); });
  t.add(466, "v_min3_u32", [](u32 a, u32 b, u32 c) { return std::min({a, b, c}); });
  t.add(468, "v_max3_i32", [](i32 a, i32 b, i32 c) { return std::max({a, b, c}); });
  t.add(469, "v_max3_u32", [](u32 a, u32 b, u32 c) { return std::max({a, b, c}); });
  t.add(471, "v_med3_i32", [](i32 a, i32 b, i32 c) { return median(a, b, c); });
  t.add(472, "v_med3_u32", [](u32 a, u32 b, u32 c) { return median(a, b, c); });
  t.add(473, "v_sad_u8", [](u32 a, u32 b, u32 c) { return sum_elements(a, b, 8, c, distance); });
  t.add(475, "v_sad_u16", [](u32 a, u32 b, u32 c) { return sum_elements(a, b, 16, c, distance); });
  t.add(476, "v_sad_u32", [](u32 a, u32 b, u32 c) { return distance(a, b) + c; });
  t.add(488, "v_mad_u64_u32", [](u32 a, u32 b, u64 c) { return Flagged<u64>{u64{a} * b + c, u64{a} * b + c < c}; });
  t.add(489, "v_mad_i64_i32", [](i32 a, i32 b, i64 c) {
    return Flagged<u64>{to_bits(i64{a} * b) + to_bits(c), c < -(i64{a} * b)};  // the flag is bit 64 of the sum
  });
  t.add(499, "v_xad_u32", [](u32 a, u32 b, u32 c) { return (a ^ b) + c; });
  t.add(509, "v_lshl_add_u32", [](u32 a, u32 b, u32 c) { return shift_left(a, b) + c; });
  t.add(510, "v_add_lshl_u32", [](u32 a, u32 b, u32 c) { return shift_left(a + b, c); });
  t.add(511, "v_add3_u32", [](u32 a, u32 b, u32 c) { return a + b + c; });
  t.add(520, "v_lshl_add_u64", [](u64 a, u32 b, u64 c) { return (a << b % 8) + c; }, kFromGfx942);
  t.add(645, "v_mul_lo_u32", [](u32 a, u32 b) { return a * b; });
  t.add(646, "v_mul_hi_u32", [](u32 a, u32 b) { return high_word(u64{a} * b); });
  t.add(647, "v_mul_hi_i32", [](i32 a, i32 b) { return high_word(i64{a} * b); });
  t.add(668, "v_add_i32", [](u32 a, u32 b) { return a + b; });
  t.add(669, "v_sub_i32", [](u32 a, u32 b) { return a - b; });
}

void add_dot_products(VectorTable& t) {
  constexpr auto kAccumulates = VectorOperation::Form::kAccumulates;
  t.add(312, "v_dot2c_i32_i16", {kDot<i32, 16>, kAccumulates}, kFromGfx908);
  t.add(313, "v_dot4c_i32_i8", {kDot<i32, 8>, kAccumulates}, kFromGfx908);
  t.add(314, "v_dot8c_i32_i4", {kDot<i32, 4>, kAccumulates}, kFromGfx908);
  t.add(934, "v_dot2_i32_i16", kDot<i32, 16>, kFromGfx906);
  t.add(935, "v_dot2_u32_u16", kDot<u32, 16>, kFromGfx906);
  t.add(936, "v_dot4_i32_i8", kDot<i32, 8>, kFromGfx906);
  t.add(937, "v_dot4_u32_u8", kDot<u32, 8>, kFromGfx906);
  t.add(938, "v_dot8_i32_i4", kDot<i32, 4>, kFromGfx906);
  t.add(939, "v_dot8_u32_u4", kDot<u32, 4>, kFromGfx906);
  t.add(kClamped + 936, "v_dot4_i32_i8", kClampedDot<i32, 8>, kFromGfx906);
  t.add(kClamped + 937, "v_dot4_u32_u8", kClampedDot<u32, 8>, kFromGfx906);
}

void add_moves(VectorTable& t) {
  using enum VectorOperation::Form;
  constexpr auto kMove = [](u32 a) { return a; };
  t.add(321, "v_mov_b32", kMove);
  t.add(376, "v_mov_b64", [](u64 a) { return a; }, kFromGfx942);
  t.add(402, "v_accvgpr_mov_b32", {kMove, kBetweenAgprs}, kFromGfx90a);
  t.add(984, "v_accvgpr_read_b32", {kMove, kFromAgpr}, kFromGfx908);
  t.add(985, "v_accvgpr_write_b32", {kMove, kToAgpr}, kFromGfx908);
}

void add_bitwise(VectorTable& t) {
  t.add(256, "v_cndmask_b32", [](u32 a, u32 b, Flag c) { return c.value != 0 ? b : a; });
  t.add(272, "v_lshrrev_b32", [](u32 a, u32 b) { return shift_right(b, a); });
  t.add(273, "v_ashrrev_i32", [](u32 a, i32 b) { return shift_right(b, a); });
  t.add(274, "v_lshlrev_b32", [](u32 a, u32 b) { return shift_left(b, a); });
  t.add(275, "v_and_b32", [](u32 a, u32 b) { return a & b; });
  t.add(276, "v_or_b32", [](u32 a, u32 b) { return a | b; });
  t.add(277, "v_xor_b32", [](u32 a, u32 b) { return a ^ b; });
  t.add(317, "v_xnor_b32", [](u32 a, u32 b) { return ~(a ^ b); }, kFromGfx906);
  t.add(363, "v_not_b32", [](u32 a) { return ~a; });
  t.add(364, "v_bfrev_b32", [](u32 a) { return reverse_bits(a); });
  t.add(365, "v_ffbh_u32", [](u32 a) { return first_one_from_high(a); });
  t.add(366, "v_ffbl_b32", [](u32 a) { return first_one_from_low(a); });
  t.add(367, "v_ffbh_i32", [](i32 a) { return first_unlike_sign(a); });
  t.add(456, "v_bfe_u32", [](u32 a, u32 b, u32 c) { return bit_field(a, b, c % 32); });
  t.add(457, "v_bfe_i32", [](i32 a, u32 b, u32 c) { return bit_field(a, b, c % 32); });
  t.add(458, "v_bfi_b32", [](u32 a, u32 b, u32 c) { return (a & b) | (~a & c); });
  t.add(462, "v_alignbit_b32", [](u32 a, u32 b, u32 c) { return bits(u64{a} << 32 | b, c % 32, 32); });
  t.add(463, "v_alignbyte_b32", [](u32 a, u32 b, u32 c) { return bits(u64{a} << 32 | b, c % 4 * 8, 32); });
  t.add(493, "v_perm_b32", [](u32 a, u32 b, u32 c) { return permute_bytes(a, b, c); });
  t.add(512, "v_lshl_or_b32", [](u32 a, u32 b, u32 c) { return shift_left(a, b) | c; });
  t.add(513, "v_and_or_b32", [](u32 a, u32 b, u32 c) { return (a & b) | c; });
  t.add(514, "v_or3_b32", [](u32 a, u32 b, u32 c) { return a | b | c; });
  t.add(651, "v_bcnt_u32_b32", [](u32 a, u32 b) { return to_bits(std::popcount(a)) + b; });
  t.add(652, "v_mbcnt_lo_u32_b32", [](u32 a, u32 b, LaneId lane) { return ones_below(a, lane) + b; });
  t.add(653, "v_mbcnt_hi_u32_b32", [](u32 a, u32 b, LaneId lane) { return ones_below(u64{a} << 32, lane) + b; });
  t.add(655, "v_lshlrev_b64", [](u32 a, u64 b) { return shift_left(b, a); });
  t.add(656, "v_lshrrev_b64", [](u32 a, u64 b) { return shift_right(b, a); });
  t.add(657, "v_ashrrev_i64", [](u32 a, i64 b) { return shift_right(b, a); });
  t.add(659, "v_bfm_b32", [](u32 a, u32 b) { return bit_mask<u32>(a, b); });
}

void add_16_bit(VectorTable& t) {
  constexpr auto kAdd = [](u16 a, u16 b) { return low_half(a + b); };
  constexpr auto kSubtract = [](u16 a, u16 b) { return low_half(a - b); };
  constexpr auto kMultiplyAdd = [](u16 a, u16 b, u16 c) { return low_half(u32{a} * b + c); };
  t.add(294, "v_add_u16", kAdd);
  t.add(295, "v_sub_u16", kSubtract);
  t.add(296, "v_subrev_u16", [](u16 a, u16 b) { return low_half(b - a); });
  t.add(297, "v_mul_lo_u16", [](u16 a, u16 b) { return low_half(u32{a} * b); });
  t.add(298, "v_lshlrev_b16", [](u16 a, u16 b) { return shift_left(b, a); });
  t.add(299, "v_lshrrev_b16", [](u16 a, u16 b) { return shift_right(b, a); });
  t.add(300, "v_ashrrev_i16", [](u16 a, i16 b) { return shift_right(b, a); });
  t.add(303, "v_max_u16", [](u16 a, u16 b) { return std::max(a, b); });
  t.add(304, "v_max_i16", [](i16 a, i16 b) { return std::max(a, b); });
  t.add(305, "v_min_u16", [](u16 a, u16 b) { return std::min(a, b); });
  t.add(306, "v_min_i16", [](i16 a, i16 b) { return std::min(a, b); });
  t.add(491, "v_mad_legacy_u16", kMultiplyAdd);
  t.add(492, "v_mad_legacy_i16", kMultiplyAdd);
  t.add(497, "v_mad_u32_u16", [](u16 a, u16 b, u32 c) { return u32{a} * b + c; });
  t.add(498, "v_mad_i32_i16", [](i16 a, i16 b, u32 c) { return to_bits(a * b) + c; });
  t.add(501, "v_min3_i16", [](i16 a, i16 b, i16 c) { return std::min({a, b, c}); });
  t.add(502, "v_min3_u16", [](u16 a, u16 b, u16 c) { return std::min({a, b, c}); });
  t.add(504, "v_max3_i16", [](i16 a, i16 b, i16 c) { return std::max({a, b, c}); });
  t.add(505, "v_max3_u16", [](u16 a, u16 b, u16 c) { return std::max({a, b, c}); });
  t.add(507, "v_med3_i16", [](i16 a, i16 b, i16 c) { return median(a, b, c); });
  t.add(508, "v_med3_u16", [](u16 a, u16 b, u16 c) { return median(a, b, c); });
  t.add(516, "v_mad_u16", kMultiplyAdd);
  t.add(517, "v_mad_i16", kMultiplyAdd);
  t.add(663, "v_cvt_pk_u16_u32", [](u32 a, u32 b) { return saturate<u16>(a) | u32{saturate<u16>(b)} << 16; });
  t.add(664, "v_cvt_pk_i16_i32", [](i32 a, i32 b) { return to_bits(saturate<i16>(a)) | saturate<i16>(b) << 16; });
  t.add(670, "v_add_i16", kAdd);
  t.add(671, "v_sub_i16", kSubtract);
}

void add_saturating(VectorTable& t) {
  t.add(kClamped + 294, "v_add_u16", [](u16 a, u16 b) { return saturate<u16>(a + b); });
  t.add(kClamped + 295, "v_sub_u16", [](u16 a, u16 b) { return saturate<u16>(a - b); });
  t.add(kClamped + 296, "v_subrev_u16", [](u16 a, u16 b) { return saturate<u16>(b - a); });
  t.add(kClamped + 308, "v_add_u32", [](u32 a, u32 b) { return saturate<u32>(i64{a} + b); });
  t.add(kClamped + 309, "v_sub_u32", [](u32 a, u32 b) { return saturate<u32>(i64{a} - b); });
  t.add(kClamped + 310, "v_subrev_u32", [](u32 a, u32 b) { return saturate<u32>(i64{b} - a); });
  t.add(kClamped + 668, "v_add_i32", [](i32 a, i32 b) { return saturate<i32>(i64{a} + b); });
  t.add(kClamped + 669, "v_sub_i32", [](i32 a, i32 b) { return saturate<i32>(i64{a} - b); });
  t.add(kClamped + 670, "v_add_i16", [](i16 a, i16 b) { return saturate<i16>(a + b); });
  t.add(kClamped + 671, "v_sub_i16", [](i16 a, i16 b) { return saturate<i16>(a - b); });
}

}  // namespace

void add_integer_operations(VectorTable& table) {
  add_arithmetic(table);
  add_dot_products(table);
  add_moves(table);
  add_bitwise(table);
  add_16_bit(table);
  add_saturating(table);
}

}  // namespace hfb::sim::gfx9
