// The floating-point opcodes of the vector ALU. Where hardware approximates, these give the host's better answer.
#include <cmath>
#include <numbers>

#include "tests/rigs/amd_gpu/gfx9/vector_operation.h"

namespace hfb::sim::gfx9 {
namespace {

using Form = VectorOperation::Form;

// Half precision is computed as double, and rounded once.
double wide(Half value) { return static_cast<double>(static_cast<float>(value)); }
Half half(double value) { return static_cast<Half>(value); }

template <class Integer>
Integer to_integer(double value) {
  return std::isnan(value) ? Integer{0} : saturate<Integer>(static_cast<i64>(std::clamp(value, -0x1p40, 0x1p40)));
}

// A NaN is ignored, and -0 is below +0.
template <class T>
T minimum(T a, T b) {
  return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
}
template <class T>
T maximum(T a, T b) {
  return -minimum(-a, -b);
}
template <class T>
T median(T a, T b, T c) {
  if (std::isnan(a) || std::isnan(b) || std::isnan(c)) return minimum(minimum(a, b), c);
  return maximum(minimum(a, b), minimum(maximum(a, b), c));
}

template <class T>
T fraction(T value) {
  return std::min(value - std::floor(value), std::nextafter(T{1}, T{0}));
}

template <class T>
T mantissa(T value) {
  int ignored = 0;
  return std::frexp(value, &ignored);
}
i32 exponent(double value) { return std::isfinite(value) && value != 0 ? std::ilogb(value) + 1 : 0; }

// The argument of v_sin and v_cos is in turns.
double radians(double turns) { return std::remainder(turns, 1.0) * 2 * std::numbers::pi; }

u32 half_toward_zero(float value) {
  const auto nearest = static_cast<Half>(value);
  return to_bits(nearest) - (std::abs(wide(nearest)) > std::abs(value) ? 1U : 0U);
}

// 53 bits of 2/pi, from a place that suits the size of `value`, for reducing large angles.
double two_over_pi_segment(double value, u32 segment) {
  static constexpr std::array<u32, 38> kDigits{
      0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561,
      0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484,
      0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f,
      0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b,
      0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab};
  const u32 biased_exponent = bits(to_bits(value), 52, 11);
  const u32 first = segment % 32 * 53 + std::max(biased_exponent, 1077U) - 1077;
  u64 digits = 0;
  for (u32 i = first; i < first + 53; ++i) {
    digits = digits << 1 | (i / 32 < kDigits.size() ? bits(kDigits[i / 32], 31 - i % 32, 1) : 0);
  }
  return std::ldexp(static_cast<double>(digits), (biased_exponent >= 1968 ? 128 : 0) - 53 - static_cast<i32>(first));
}

// Compilers divide with a fixed sequence: scale, refine a reciprocal, then fix up, given both operands again. The
// result is correctly rounded, so here the last step simply divides and the scaling does nothing.
template <class T>
void add_division(VectorTable& t, u32 offset) {
  t.add(478 + offset, "v_div_fixup", [](T, T divisor, T dividend) { return dividend / divisor; });
  t.add(480 + offset, "v_div_scale", [](T a) { return Flagged<T>{a, false}; });
  t.add(482 + offset, "v_div_fmas", [](T a, T b, T c) { return std::fma(a, b, c); });
}

void add_single(VectorTable& t) {
  constexpr auto kMultiplyAdd = [](float a, float b, float c) { return a * b + c; };
  constexpr auto kFused = [](float a, float b, float c) { return std::fma(a, b, c); };
  constexpr auto kLegacyProduct = [](float a, float b) { return a == 0 || b == 0 ? 0 : a * b; };
  t.add(257, "v_add_f32", [](float a, float b) { return a + b; });
  t.add(258, "v_sub_f32", [](float a, float b) { return a - b; });
  t.add(259, "v_subrev_f32", [](float a, float b) { return b - a; });
  t.add(260, "v_mul_legacy_f32", kLegacyProduct, kUpToGfx908);
  t.add(261, "v_mul_f32", [](float a, float b) { return a * b; });
  t.add(266, "v_min_f32", [](float a, float b) { return minimum(a, b); });
  t.add(267, "v_max_f32", [](float a, float b) { return maximum(a, b); });
  t.add(278, "v_mac_f32", {kMultiplyAdd, Form::kAccumulates}, kUpToGfx90a);
  t.add(279, "v_madmk_f32", {kMultiplyAdd, Form::kLiteralSecond}, kUpToGfx90a);
  t.add(280, "v_madak_f32", {kMultiplyAdd, Form::kLiteralThird}, kUpToGfx90a);
  t.add(279, "v_fmamk_f32", {kFused, Form::kLiteralSecond}, kFromGfx942);
  t.add(280, "v_fmaak_f32", {kFused, Form::kLiteralThird}, kFromGfx942);
  t.add(315, "v_fmac_f32", {kFused, Form::kAccumulates}, kFromGfx906);
  t.add(347, "v_fract_f32", [](float a) { return fraction(a); });
  t.add(348, "v_trunc_f32", [](float a) { return std::trunc(a); });
  t.add(349, "v_ceil_f32", [](float a) { return std::ceil(a); });
  t.add(350, "v_rndne_f32", [](float a) { return std::nearbyint(a); });
  t.add(351, "v_floor_f32", [](float a) { return std::floor(a); });
  t.add(352, "v_exp_f32", [](float a) { return std::exp2(a); });
  t.add(353, "v_log_f32", [](float a) { return std::log2(a); });
  t.add(354, "v_rcp_f32", [](float a) { return 1 / a; });
  t.add(355, "v_rcp_iflag_f32", [](float a) { return 1 / a; });
  t.add(356, "v_rsq_f32", [](float a) { return static_cast<float>(1 / std::sqrt(double{a})); });
  t.add(359, "v_sqrt_f32", [](float a) { return std::sqrt(a); });
  t.add(361, "v_sin_f32", [](float a) { return static_cast<float>(std::sin(radians(a))); });
  t.add(362, "v_cos_f32", [](float a) { return static_cast<float>(std::cos(radians(a))); });
  t.add(371, "v_frexp_exp_i32_f32", [](float a) { return exponent(a); });
  t.add(372, "v_frexp_mant_f32", [](float a) { return mantissa(a); });
  t.add(449, "v_mad_f32", kMultiplyAdd, kUpToGfx90a);
  t.add(459, "v_fma_f32", kFused);
  t.add(464, "v_min3_f32", [](float a, float b, float c) { return minimum(minimum(a, b), c); });
  t.add(467, "v_max3_f32", [](float a, float b, float c) { return maximum(maximum(a, b), c); });
  t.add(470, "v_med3_f32", [](float a, float b, float c) { return median(a, b, c); });
  t.add(648, "v_ldexp_f32", [](float a, i32 b) { return std::ldexp(a, b); });
  t.add(673, "v_mul_legacy_f32", kLegacyProduct, kFromGfx90a);
  add_division<float>(t, 0);
}

void add_double(VectorTable& t) {
  constexpr auto kFused = [](double a, double b, double c) { return std::fma(a, b, c); };
  t.add(343, "v_trunc_f64", [](double a) { return std::trunc(a); });
  t.add(344, "v_ceil_f64", [](double a) { return std::ceil(a); });
  t.add(345, "v_rndne_f64", [](double a) { return std::nearbyint(a); });
  t.add(346, "v_floor_f64", [](double a) { return std::floor(a); });
  t.add(357, "v_rcp_f64", [](double a) { return 1 / a; });
  t.add(358, "v_rsq_f64", [](double a) { return 1 / std::sqrt(a); });
  t.add(360, "v_sqrt_f64", [](double a) { return std::sqrt(a); });
  t.add(368, "v_frexp_exp_i32_f64", [](double a) { return exponent(a); });
  t.add(369, "v_frexp_mant_f64", [](double a) { return mantissa(a); });
  t.add(370, "v_fract_f64", [](double a) { return fraction(a); });
  t.add(460, "v_fma_f64", kFused);
  t.add(640, "v_add_f64", [](double a, double b) { return a + b; });
  t.add(641, "v_mul_f64", [](double a, double b) { return a * b; });
  t.add(642, "v_min_f64", [](double a, double b) { return minimum(a, b); });
  t.add(643, "v_max_f64", [](double a, double b) { return maximum(a, b); });
  t.add(644, "v_ldexp_f64", [](double a, i32 b) { return std::ldexp(a, b); });
  t.add(658, "v_trig_preop_f64", [](double a, u32 b) { return two_over_pi_segment(a, b); });
  t.add(260, "v_fmac_f64", {kFused, Form::kAccumulates}, kFromGfx90a);
  add_division<double>(t, 1);
}

void add_half(VectorTable& t) {
  constexpr auto kMultiplyAdd = [](Half a, Half b, Half c) { return half(wide(half(wide(a) * wide(b))) + wide(c)); };
  constexpr auto kFused = [](Half a, Half b, Half c) { return half(wide(a) * wide(b) + wide(c)); };
  constexpr auto kDivide = [](Half, Half divisor, Half dividend) { return half(wide(dividend) / wide(divisor)); };
  t.add(287, "v_add_f16", [](Half a, Half b) { return half(wide(a) + wide(b)); });
  t.add(288, "v_sub_f16", [](Half a, Half b) { return half(wide(a) - wide(b)); });
  t.add(289, "v_subrev_f16", [](Half a, Half b) { return half(wide(b) - wide(a)); });
  t.add(290, "v_mul_f16", [](Half a, Half b) { return half(wide(a) * wide(b)); });
  t.add(291, "v_mac_f16", {kMultiplyAdd, Form::kAccumulates});
  t.add(292, "v_madmk_f16", {kMultiplyAdd, Form::kLiteralSecond});
  t.add(293, "v_madak_f16", {kMultiplyAdd, Form::kLiteralThird});
  t.add(301, "v_max_f16", [](Half a, Half b) { return half(maximum(wide(a), wide(b))); });
  t.add(302, "v_min_f16", [](Half a, Half b) { return half(minimum(wide(a), wide(b))); });
  t.add(307, "v_ldexp_f16", [](Half a, i16 b) { return half(std::ldexp(wide(a), b)); });
  t.add(381, "v_rcp_f16", [](Half a) { return half(1 / wide(a)); });
  t.add(382, "v_sqrt_f16", [](Half a) { return half(std::sqrt(wide(a))); });
  t.add(383, "v_rsq_f16", [](Half a) { return half(1 / std::sqrt(wide(a))); });
  t.add(384, "v_log_f16", [](Half a) { return half(std::log2(wide(a))); });
  t.add(385, "v_exp_f16", [](Half a) { return half(std::exp2(wide(a))); });
  t.add(386, "v_frexp_mant_f16", [](Half a) { return half(mantissa(wide(a))); });
  t.add(387, "v_frexp_exp_i16_f16", [](Half a) { return static_cast<i16>(exponent(wide(a))); });
  t.add(388, "v_floor_f16", [](Half a) { return half(std::floor(wide(a))); });
  t.add(389, "v_ceil_f16", [](Half a) { return half(std::ceil(wide(a))); });
  t.add(390, "v_trunc_f16", [](Half a) { return half(std::trunc(wide(a))); });
  t.add(391, "v_rndne_f16", [](Half a) { return half(std::nearbyint(wide(a))); });
  t.add(393, "v_sin_f16", [](Half a) { return half(std::sin(radians(wide(a)))); });
  t.add(394, "v_cos_f16", [](Half a) { return half(std::cos(radians(wide(a)))); });
  t.add(490, "v_mad_legacy_f16", kMultiplyAdd);
  t.add(494, "v_fma_legacy_f16", kFused);
  t.add(495, "v_div_fixup_legacy_f16", kDivide);
  t.add(500, "v_min3_f16", [](Half a, Half b, Half c) { return half(minimum(minimum(wide(a), wide(b)), wide(c))); });
  t.add(503, "v_max3_f16", [](Half a, Half b, Half c) { return half(maximum(maximum(wide(a), wide(b)), wide(c))); });
  t.add(506, "v_med3_f16", [](Half a, Half b, Half c) { return half(median(wide(a), wide(b), wide(c))); });
  t.add(515, "v_mad_f16", kMultiplyAdd);
  t.add(518, "v_fma_f16", kFused);
  t.add(519, "v_div_fixup_f16", kDivide);
  t.add(672, "v_pack_b32_f16", [](Half a, Half b) { return to_bits(a) | u32{to_bits(b)} << 16; });
}

double low_f16(u32 pair) { return wide(from_bits<Half>(pair)); }
double high_f16(u32 pair) { return low_f16(pair >> 16); }

void add_mixed_precision(VectorTable& t) {
  constexpr auto kUnfusedToHalf = [](float a, float b, float c) { return half(a * b + c); };
  constexpr auto kFusedToHalf = [](float a, float b, float c) { return half(std::fma(a, b, c)); };
  constexpr auto kDot = [](u32 a, u32 b, float c) {
    return static_cast<float>(low_f16(a) * low_f16(b) + high_f16(a) * high_f16(b) + c);
  };
  constexpr auto kFusedPair = [](u32 a, u32 b, u32 c) {
    const u32 high = to_bits(half(high_f16(a) * high_f16(b) + high_f16(c)));
    return high << 16 | to_bits(half(low_f16(a) * low_f16(b) + low_f16(c)));
  };
  t.add(311, "v_dot2c_f32_f16", {kDot, Form::kAccumulates}, kFromGfx908);
  t.add(316, "v_pk_fmac_f16", {kFusedPair, Form::kAccumulates}, kFromGfx908);
  t.add(928, "v_mad_mix_f32", [](float a, float b, float c) { return a * b + c; }, kOnlyGfx900);
  t.add(929, "v_mad_mixlo_f16", kUnfusedToHalf, kOnlyGfx900);
  t.add(930, "v_mad_mixhi_f16", kUnfusedToHalf, kOnlyGfx900);
  t.add(928, "v_fma_mix_f32", [](float a, float b, float c) { return std::fma(a, b, c); }, kFromGfx904);
  t.add(929, "v_fma_mixlo_f16", kFusedToHalf, kFromGfx904);
  t.add(930, "v_fma_mixhi_f16", kFusedToHalf, kFromGfx904);
  t.add(931, "v_dot2_f32_f16", kDot, kFromGfx906);
}

void add_conversions(VectorTable& t) {
  t.add(323, "v_cvt_i32_f64", [](double a) { return to_integer<i32>(a); });
  t.add(324, "v_cvt_f64_i32", [](i32 a) { return static_cast<double>(a); });
  t.add(325, "v_cvt_f32_i32", [](i32 a) { return static_cast<float>(a); });
  t.add(326, "v_cvt_f32_u32", [](u32 a) { return static_cast<float>(a); });
  t.add(327, "v_cvt_u32_f32", [](float a) { return to_integer<u32>(a); });
  t.add(328, "v_cvt_i32_f32", [](float a) { return to_integer<i32>(a); });
  t.add(330, "v_cvt_f16_f32", [](float a) { return static_cast<Half>(a); });
  t.add(331, "v_cvt_f32_f16", [](Half a) { return static_cast<float>(a); });
  t.add(332, "v_cvt_rpi_i32_f32", [](float a) { return to_integer<i32>(std::floor(a + 0.5)); });
  t.add(333, "v_cvt_flr_i32_f32", [](float a) { return to_integer<i32>(std::floor(a)); });
  t.add(335, "v_cvt_f32_f64", [](double a) { return static_cast<float>(a); });
  t.add(336, "v_cvt_f64_f32", [](float a) { return double{a}; });
  t.add(337, "v_cvt_f32_ubyte0", [](u32 a) { return static_cast<float>(bits(a, 0, 8)); });
  t.add(338, "v_cvt_f32_ubyte1", [](u32 a) { return static_cast<float>(bits(a, 8, 8)); });
  t.add(339, "v_cvt_f32_ubyte2", [](u32 a) { return static_cast<float>(bits(a, 16, 8)); });
  t.add(340, "v_cvt_f32_ubyte3", [](u32 a) { return static_cast<float>(bits(a, 24, 8)); });
  t.add(341, "v_cvt_u32_f64", [](double a) { return to_integer<u32>(a); });
  t.add(342, "v_cvt_f64_u32", [](u32 a) { return static_cast<double>(a); });
  t.add(377, "v_cvt_f16_u16", [](u16 a) { return half(a); });
  t.add(378, "v_cvt_f16_i16", [](i16 a) { return half(a); });
  t.add(379, "v_cvt_u16_f16", [](Half a) { return to_integer<u16>(wide(a)); });
  t.add(380, "v_cvt_i16_f16", [](Half a) { return to_integer<i16>(wide(a)); });
  t.add(662, "v_cvt_pkrtz_f16_f32", [](float a, float b) { return half_toward_zero(a) | half_toward_zero(b) << 16; });
}

}  // namespace

void add_float_operations(VectorTable& table) {
  add_single(table);
  add_double(table);
  add_half(table);
  add_mixed_precision(table);
  add_conversions(table);
}

}  // namespace hfb::sim::gfx9
