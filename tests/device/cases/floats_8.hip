// hip_fp8.h.
#include <hip/hip_fp8.h>

#include "tests/device/small_floats.h"

namespace hfb::device_test {
namespace {

using Byte = __hip_fp8_storage_t;

const ReferenceFormat& fp8_reference(int kind) {
  static const ReferenceFormat formats[] = {
      {3, 7, 0x7f, 0x80}, {2, 15, 0x7c, 0x80}, {3, 8, 0x80, 0x80}, {2, 16, 0x80, 0x80}};
  return formats[kind];
}

double fp8_value(int kind, unsigned code) {
  const double value = fp8_reference(kind).value(code);
  return (kind >= __HIP_E4M3_FNUZ && code == 0x80) || (kind != __HIP_E5M2 && std::isinf(value)) ? NAN : value;
}

double fp8_rounded(int kind, double x, bool saturate) {
  const double largest = fp8_reference(kind).largest();
  if (saturate && std::isfinite(x)) x = std::clamp(x, -largest, largest);
  if (std::fabs(x) > largest) return kind == __HIP_E5M2 ? x * INFINITY : NAN;
  const double rounded = fp8_reference(kind).rounded(x);
  return kind >= __HIP_E4M3_FNUZ && rounded == 0 ? 0 : rounded;
}

// convert(input, saturation, kind) in every format, with and without saturation.
template <class In, class Convert, class Value>
void check_narrowing(const std::vector<In>& inputs, Convert convert, Value value, Place place = {}) {
  check_rows(
      inputs,
      [=](In x) {
        Row<Byte, 8> row;
#pragma nounroll
        for (int i = 0; i < 8; ++i)
          row.at[i] = convert(x, __hip_saturation_t(i / 4), __hip_fp8_interpretation_t(i % 4));
        return row;
      },
      [=](In x, int column, Byte result) {
        return same_number(fp8_value(column % 4, result), fp8_rounded(column % 4, value(x), column / 4));
      },
      place);
}

template <class Real>
std::vector<Real> fp8_boundaries() {
  std::vector<Real> all;
  for (int kind = 0; kind < 4; ++kind) {
    for (const Real x : rounding_boundaries<Real>(fp8_reference(kind))) all.push_back(x);
  }
  return all;
}

template <class One, class Two, class Four>
void check_types() {
  constexpr int kKind = One::__default_interpret;
  static_assert(sizeof(One) == 1 && sizeof(Two) == 2 && sizeof(Four) == 4 && std::is_trivial_v<Four>);
  check_rows(
      every_value<Byte>(),
      [](Byte code) {
        const auto one = __builtin_bit_cast(One, code);
        const float x = one;
        const Two two(float2(1, x));
        const Four four(__floats2half2_rn(1, 2), __floats2half2_rn(x, 4));
        return Row<float, 7>{{x, __half2float(one.operator __half()), __bfloat162float(one.operator __hip_bfloat16()),
                              __high2float(two.operator __half2()), __builtin_bit_cast(One, Byte(four.__x >> 16)),
                              Four(float4(1, 2, 3, x)).operator float4().w, 1.0f * static_cast<signed char>(one)}};
      },
      [](Byte code, int column, float result) {
        const double x = fp8_value(kKind, code);
        if (column < 6) return same_number(result, x);
        return result == (std::isnan(x) ? 0 : std::clamp(std::trunc(x), -128.0, 127.0));
      });
  CHECK_EQ(static_cast<double>(One(1 << 20)), fp8_reference(kKind).largest());
}

}  // namespace

DEVICE_CASE(Floats8, EveryValueWidensAndComesBack) {
  check_types<__hip_fp8_e4m3, __hip_fp8x2_e4m3, __hip_fp8x4_e4m3>();
  check_types<__hip_fp8_e5m2, __hip_fp8x2_e5m2, __hip_fp8x4_e5m2>();
  check_types<__hip_fp8_e4m3_fnuz, __hip_fp8x2_e4m3_fnuz, __hip_fp8x4_e4m3_fnuz>();
  check_types<__hip_fp8_e5m2_fnuz, __hip_fp8x2_e5m2_fnuz, __hip_fp8x4_e5m2_fnuz>();
}

DEVICE_CASE(Floats8, FloatsAndDoublesRoundAtEveryBoundary) {
  const auto itself = [](double x) { return x; };
  check_narrowing(fp8_boundaries<float>(), [](auto... all) { return __hip_cvt_float_to_fp8(all...); }, itself);
  check_narrowing(fp8_boundaries<double>(), [](auto... all) { return __hip_cvt_double_to_fp8(all...); }, itself);
}

DEVICE_CASE(Floats8, EveryHalfRounds) {
  const ReferenceFormat format(10, 15, 0x7c00, 0x8000);
  check_narrowing(
      every_value<unsigned short>(),
      [](unsigned short code, auto... how) { return __hip_cvt_halfraw_to_fp8(__ushort_as_half(code), how...); },
      [&](unsigned short code) { return format.value(code); });
}

DEVICE_CASE(Floats8, EveryBfloatRounds) {
  const ReferenceFormat format(7, 127, 0x7f80, 0x8000);
  check_narrowing(
      every_value<unsigned short>(),
      [](unsigned short code, auto... how) { return __hip_cvt_bfloat16raw_to_fp8({code}, how...); },
      [&](unsigned short code) { return format.value(code); });
}

}  // namespace hfb::device_test
