// Operations that the scalar and vector units share.
#pragma once

#include <algorithm>
#include <bit>
#include <limits>

#include "tests/rigs/amd_gpu/gfx9/wave.h"

namespace hfb::sim::gfx9 {

using Half = _Float16;

template <class T>
constexpr u32 kWidth = sizeof(T) * 8;

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 8, u64, std::conditional_t<sizeof(T) == 4, u32, u16>>;

template <class T>
constexpr BitsOf<T> to_bits(T value) {
  return std::bit_cast<BitsOf<T>>(value);
}

// Takes the low bits of a wider word.
template <class T, class Word>
constexpr T from_bits(Word word) {
  return std::bit_cast<T>(static_cast<BitsOf<T>>(word));
}

template <class T>
inline constexpr Type kTypeOf{!std::is_integral_v<T> ? Type::kFloat
                              : std::is_signed_v<T>  ? Type::kSigned
                                                     : Type::kUnsigned,
                              sizeof(T)};

// Hardware uses only as many bits of a count as the operand's width needs.
template <class T>
constexpr T shift_left(T value, u32 count) {
  return static_cast<T>(value << count % kWidth<T>);
}
template <class T>
constexpr T shift_right(T value, u32 count) {
  return static_cast<T>(value >> count % kWidth<T>);
}

// Sign-extended if T is signed.
template <class T>
constexpr T bit_field(T value, u32 first, u32 count) {
  const T shifted = shift_right(value, first);
  if (count == 0 || count >= kWidth<T>) return count == 0 ? 0 : shifted;
  return shift_right(shift_left(shifted, kWidth<T> - count), kWidth<T> - count);
}

template <class T>
constexpr T bit_mask(u32 count, u32 first) {
  return shift_left<T>(shift_left<T>(1, count) - 1, first);
}

template <class T>
constexpr T reverse_bits(T value) {
  T reversed = 0;
  for (u32 i = 0; i < kWidth<T>; ++i) reversed = reversed << 1 | (value >> i & 1);
  return reversed;
}

// These three count from one end to the first bit of interest, and give -1 if there is none.
template <class T>
constexpr i32 first_one_from_low(T value) {
  return value == 0 ? -1 : std::countr_zero(value);
}
template <class T>
constexpr i32 first_one_from_high(T value) {
  return value == 0 ? -1 : std::countl_zero(value);
}
template <class T>
constexpr i32 first_unlike_sign(T value) {
  return first_one_from_high(to_bits(value < 0 ? ~value : value));
}

constexpr u32 high_word(u64 value) { return static_cast<u32>(value >> 32); }
constexpr u32 high_word(i64 value) { return high_word(to_bits(value)); }

template <class T>
constexpr T saturate(i64 value) {
  return static_cast<T>(std::clamp<i64>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

// Bits of a predicate, in the order of the vector compare opcodes.
constexpr u32 kLess = 1;
constexpr u32 kEqual = 2;
constexpr u32 kGreater = 4;
constexpr u32 kUnordered = 8;

template <u32 kPredicate, class T>
constexpr bool satisfies(T a, T b) {
  if constexpr ((kPredicate & kUnordered) != 0) {
    return !satisfies<~kPredicate % kUnordered>(a, b);
  } else {
    return ((kPredicate & kLess) && a < b) || ((kPredicate & kEqual) && a == b) || ((kPredicate & kGreater) && a > b);
  }
}

}  // namespace hfb::sim::gfx9
