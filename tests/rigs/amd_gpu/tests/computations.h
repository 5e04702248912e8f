// Expressions that are compiled for both the GPU and the host, so that each checks the other.
#pragma once

#include <stdint.h>

#ifdef __HIP__
#define SHARED_CODE __attribute__((device, always_inline)) inline
#define MATH(name, T, suffix) extern "C" __attribute__((device)) T __ocml_##name##_##suffix
#define MATH1(name)                                                  \
  MATH(name, float, f32)(float);                                     \
  MATH(name, double, f64)(double);                                   \
  SHARED_CODE float name(float x) { return __ocml_##name##_f32(x); } \
  SHARED_CODE double name(double x) { return __ocml_##name##_f64(x); }
#define MATH2(name)                                                              \
  MATH(name, float, f32)(float, float);                                          \
  MATH(name, double, f64)(double, double);                                       \
  SHARED_CODE float name(float x, float y) { return __ocml_##name##_f32(x, y); } \
  SHARED_CODE double name(double x, double y) { return __ocml_##name##_f64(x, y); }
#else
#include <cmath>
#define SHARED_CODE inline
#define MATH1(name) using std::name;
#define MATH2(name) using std::name;
#endif

namespace computations {

// clang-format off
MATH1(sin) MATH1(cos) MATH1(tan) MATH1(atan) MATH1(tanh) MATH1(exp) MATH1(log) MATH1(sqrt) MATH1(cbrt) MATH1(erf)
MATH1(floor) MATH1(ceil) MATH1(trunc) MATH1(rint) MATH1(round) MATH1(fabs)
MATH2(pow) MATH2(atan2) MATH2(hypot) MATH2(fmod) MATH2(fmin) MATH2(fmax) MATH2(copysign)

struct Input {
  // clang-format on
  uint64_t a, b, c;
  double x, y;  // finite, not zero, and below 1000 in size
};

constexpr unsigned kMaxResults = 256;
constexpr unsigned kHeld = 80;

// A result is compared as bits, or within a relative error.
#define EXACT(...) out.exact(#__VA_ARGS__, (__VA_ARGS__))
#define CLOSE(...) out.close(#__VA_ARGS__, (__VA_ARGS__))

template <class T>
SHARED_CODE uint64_t bits_of(T value) {
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class T>
SHARED_CODE T smaller(T a, T b) {
  return a < b ? a : b;
}
template <class T>
SHARED_CODE T larger(T a, T b) {
  return a > b ? a : b;
}

template <class U, class S, class Out>
SHARED_CODE void integers(const Input& in, Out& out) {
  constexpr unsigned kBits = sizeof(U) * 8;
  const U a = U(in.a), b = U(in.b), c = U(in.c);
  const S sa = S(a), sb = S(b), sc = S(c);
  const unsigned count = unsigned(c % kBits);
  const U divisor = U(b >> count | 2);
  const S signed_divisor = S((sb >> count | 2) & ~1);
  EXACT(U(a + b + c));
  EXACT(U(a - b));
  EXACT(U(uint64_t{a} * b + c));
  EXACT(U(a / divisor));
  EXACT(U(a % divisor));
  EXACT(S(sa / signed_divisor));
  EXACT(S(sa % signed_divisor));
  EXACT(S(sa / 7));
  EXACT(U(a << count));
  EXACT(U(a >> count));
  EXACT(S(sa >> count));
  EXACT(U(a << count | a >> (kBits - count) % kBits));
  EXACT(U((a & b) | (~a & c)));
  EXACT(U(~(a ^ b)));
  EXACT(U(a | ~b));
  EXACT(U(a >> 3 & 15));
  EXACT(smaller(smaller(a, b), c));
  EXACT(larger(larger(sa, sb), sc));
  EXACT(larger(smaller(sa, S(100)), S(-20)));
  EXACT(U(a > b ? a - b : 0));
  EXACT(U(U(a + b) < a ? ~U{0} : a + b));
  EXACT(U(sa < 0 ? 0 - a : a));
  EXACT((a < b) + 2 * (sa <= sb) + 4 * (a == c) + 8 * (sb > sc) + 16 * (b >= c));
  EXACT(float(a));
  EXACT(float(sa));
  EXACT(double(a));
  EXACT(double(sa));
}

template <class Out>
SHARED_CODE void bit_tricks(const Input& in, Out& out) {
  const uint32_t a = uint32_t(in.a), b = uint32_t(in.b);
  EXACT(__builtin_popcount(a) + 64 * __builtin_popcountll(in.b));
  EXACT(a ? __builtin_clz(a) + 64 * __builtin_ctz(a) : -1);
  EXACT(in.a ? __builtin_clzll(in.a) + 64 * __builtin_ctzll(in.a) : -1);
  EXACT(__builtin_bswap64(in.a));
  EXACT((a & 0xffffff) * (b & 0xffffff) + a);
  EXACT(int64_t{int32_t(a)} * int32_t(b));
  EXACT(uint64_t(__uint128_t{in.a} * in.b >> 64));
  EXACT((a >> 8 & 255) * (b >> 16) + (a >> 24));
  EXACT(int8_t(a >> 8) + int16_t(b >> 16));
  EXACT((a & 0xff00ff00) | (b >> 8 & 0x00ff00ff));

  using Shorts = uint16_t __attribute__((vector_size(4)));
  const Shorts p{uint16_t(a), uint16_t(a >> 16)}, q{uint16_t(b >> 16), uint16_t(b)};
  EXACT(p * q - (p >> 3));
  using Floats = float __attribute__((vector_size(8)));
  const Floats u{float(in.x), float(in.y)}, v{u[1], 3};
  EXACT(u * v - u + 2);

  // Indexing by a variable goes through M0 for the small array, and through private memory for the large one.
  uint32_t small[8];
  volatile uint16_t large[70];
  for (uint32_t i = 0; i < 8; ++i) small[i] = a * i + b;
  for (uint32_t i = 0; i < 70; ++i) large[i] = uint16_t(a + i * b);
  small[b % 8] = 1;
  EXACT(small[a % 8] + small[in.c % 8]);
  EXACT(uint16_t{large[a % 70]});

  uint32_t steps = 0;
  for (uint32_t n = a % 50 + 1; n != 1; ++steps) n = n % 2 ? 3 * n + 1 : n / 2;
  EXACT(steps);
}

template <class T, class Out>
SHARED_CODE void floats(const Input& in, Out& out) {
  const T x = T(in.x), y = T(in.y);
  EXACT(x + y);
  EXACT(2 - fabs(y));
  EXACT(-x * y);
  EXACT(x / y);
  EXACT(floor(x));
  EXACT(ceil(x));
  EXACT(trunc(x));
  EXACT(rint(x));
  EXACT(round(x) + 2000);
  EXACT(fmin(x, y));
  EXACT(fmin(fmax(x * y, T(0)), T(1)));
  EXACT(copysign(x, y));
  EXACT(fmod(x, y));
  EXACT(int32_t(x * 1000));
  EXACT(uint32_t(fabs(x) * 1000));
  EXACT(int64_t(x * T(1e12)));
  EXACT((x < y) + 2 * (x >= -y) + 4 * (x != 1) + 8 * __builtin_isnan(sqrt(x)) + 16 * !__builtin_isfinite(exp(y * 9)));
  CLOSE(sqrt(fabs(x)));
  CLOSE(cbrt(x));
  CLOSE(sin(x));
  CLOSE(cos(x * T(1e30)));
  CLOSE(tan(y));
  CLOSE(atan(x));
  CLOSE(atan2(x, y));
  CLOSE(tanh(x));
  CLOSE(exp(x / 16));
  CLOSE(log(fabs(x)));
  CLOSE(pow(fabs(x), y / 256));
  CLOSE(hypot(x, y));
  CLOSE(erf(x));
}

template <class Out>
SHARED_CODE void halves(const Input& in, Out& out) {
  const _Float16 x = _Float16(float(in.x)), y = _Float16(float(in.y));
  EXACT(_Float16(x + y));
  EXACT(_Float16(x * y));
  EXACT(float(x) - float(y));
  EXACT(x < y);
  EXACT(int16_t(x));
}

template <class Out>
SHARED_CODE void everything(const Input& in, Out& out) {
  integers<uint8_t, int8_t>(in, out);
  integers<uint16_t, int16_t>(in, out);
  integers<uint32_t, int32_t>(in, out);
  integers<uint64_t, int64_t>(in, out);
  bit_tricks(in, out);
  floats<float>(in, out);
  floats<double>(in, out);
  halves(in, out);
}

// What the threads of a grid add up with atomics.
struct Totals {
  uint64_t wide_sum;
  double double_sum;
  uint32_t sum;
  int32_t lowest;
  uint32_t seen_bits;
  float float_sum;
};

struct ByValue {
  int8_t tag;
  double scale;
  int16_t bias[3];
  int32_t* out;
};

}  // namespace computations
