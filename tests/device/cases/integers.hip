// Integer intrinsics and conversions, against values worked out by hand.
#include "tests/device/harness.h"

namespace hfb::device_test {

// Arguments pass through this, so that the compiler cannot fold the calls away.
#define V(value) static_cast<decltype(value)>((value) + zero)

// X(expression, its value)
#define INTEGER_ROWS(X)                                                                              \
  X(__popc(V(0xf0f1u)), 9)                                                                           \
  X(__popcll(V(0xff00000001ull)), 9)                                                                 \
  X(__clz(V(0)), 32)                                                                                 \
  X(__clz(V(0x100)), 23)                                                                             \
  X(__clzll(V(0ll)), 64)                                                                             \
  X(__clzll(V(1ll << 40)), 23)                                                                       \
  X(__ffs(V(0)), 0)                                                                                  \
  X(__ffs(V(0x50)), 5)                                                                               \
  X(__ffsll(V(1ll << 40)), 41)                                                                       \
  X(__brev(V(0x12345678u)), 0x1e6a2c48)                                                              \
  X(__brevll(V(0x1234567800000002ull)), 0x400000001e6a2c48)                                          \
  X(__byte_perm(V(0x33221100u), V(0x77665544u), V(0x7041u)), 0x77004411)                             \
  X(__funnelshift_l(V(0xaabbccddu), V(0x11223344u), V(40u)), 0x223344aa)                             \
  X(__funnelshift_lc(V(0xaabbccddu), V(0x11223344u), V(40u)), 0xaabbccdd)                            \
  X(__funnelshift_r(V(0xaabbccddu), V(0x11223344u), V(40u)), 0x44aabbcc)                             \
  X(__funnelshift_rc(V(0xaabbccddu), V(0x11223344u), V(40u)), 0x11223344)                            \
  X(__lastbit_u32_u64(V(3ull << 40)), 40)                                                            \
  X(__lastbit_u32_u64(V(0ull)), 0xffffffff)                                                          \
  X(__fns(V(0xaau), V(2u), V(2)), 5)                                                                 \
  X(__fns(V(0xaau), V(5u), V(-3)), 1)                                                                \
  X(__fns(V(0xaau), V(5u), V(-4)), -1)                                                               \
  X(__fns(V(0xaau), V(3u), V(0)), 3)                                                                 \
  X(__fns(V(0xaau), V(2u), V(0)), -1)                                                                \
  X(__fns32(V(0x100000001ull), V(0u), V(2)), -1)                                                     \
  X(__fns64(V(0x100000001ull), V(0u), V(2)), 32)                                                     \
  X(__bitextract_u32(V(0x12345678u), V(40u), V(12u)), 0x456)                                         \
  X(__bitextract_u64(V(0x123456789abull), V(28u), V(12u)), 0x234)                                    \
  X(__bitinsert_u32(V(0x12345678u), V(0xfabu), V(8u), V(8u)), 0x1234ab78)                            \
  X(__bitinsert_u64(V(0x123456789abull), V(0xfcdull), V(28u), V(8u)), 0x12cd56789ab)                 \
  X(umin(V(-1), V(2)), 2)                                                                            \
  X(umax(V(-1), V(2)), 0xffffffff)                                                                   \
  X(llmin(V(-1), V(2u)), -1)                                                                         \
  X(llmax(V(-1), V(2u)), 2)                                                                          \
  X(ullmin(V(-1), V(2)), 2)                                                                          \
  X(ullmax(V(-1), V(2)), -1)                                                                         \
  X(max(out + V(3), out + V(1)) - min(out + V(3), out + V(1)), 2)                                    \
  X(amd_mixed_dot(short2(V(-300), 2), short2(300, 5), 1, false), -89989)                             \
  X(amd_mixed_dot(ushort2(V(65535), 2), ushort2(2, 3), 0u, false), 131076)                           \
  X(__hfb::__dot_of_fields<16>(V(~0u), ~0u, 0u, true), UINT_MAX) /* the simulator cannot saturate */ \
  X(__hfb::__dot_of_fields<8>(V(0xff), 100, INT_MIN, true), INT_MIN)                                 \
  X(amd_mixed_dot(char4(V(-1), 2, 3, 4), char4(100, 1, 1, 1), 0, false), -91)                        \
  X(amd_mixed_dot(uchar4(V(200), 2, 3, 4), uchar4(2, 1, 1, 1), UINT_MAX, false), 408)                \
  X(amd_mixed_dot(V(0x700000f2), 0x20000031, 1, false), 14)                                          \
  X(amd_mixed_dot(V(0x700000f2u), 0x20000031u, 1u, false), 62)                                       \
  X(__mul24(V(0x1fffffe), V(3)), -6)                                                                 \
  X(__umul24(V(0x1000002u), V(3u)), 6)                                                               \
  X(__mulhi(V(-0x40000000), V(12)), -3)                                                              \
  X(__umulhi(V(0xc0000000u), V(12u)), 9)                                                             \
  X(__mul64hi(V(-(1ll << 62)), V(12ll)), -3)                                                         \
  X(__umul64hi(V(3ull << 62), V(12ull)), 9)                                                          \
  X(__hadd(V(0x7fffffff), V(0x7ffffffe)), 0x7ffffffe)                                                \
  X(__rhadd(V(-3), V(-4)), -3)                                                                       \
  X(__uhadd(V(0xffffffffu), V(2u)), 0x80000000)                                                      \
  X(__urhadd(V(0xffffffffu), V(2u)), 0x80000001)                                                     \
  X(__sad(V(-3), V(4), V(10u)), 17)                                                                  \
  X(__usad(V(9u), V(4u), V(10u)), 15)                                                                \
  X(abs(V(-3)) + labs(V(-4l)) + std::llabs(V(-5ll)), 12)                                             \
  X(min(V(-1), V(2)), -1)                                                                            \
  X(max(V(1u), V(1ll << 40)), 1ll << 40)                                                             \
  X(max(V(NAN), V(2.0f)), 2)                                                                         \
  X(__float_as_int(V(-2.0f)), -0x40000000)                                                           \
  X(__float_as_uint(V(-2.0f)), 0xc0000000)                                                           \
  X(__int_as_float(V(0x40400000)) + __uint_as_float(V(0x40800000u)), 7)                              \
  X(__double_as_longlong(V(2.0)), 1ll << 62)                                                         \
  X(__longlong_as_double(V(1ll << 62)), 2)                                                           \
  X(__double2hiint(__hiloint2double(V(0x40000000), V(-1))), 0x40000000)                              \
  X(__double2loint(__hiloint2double(V(0x40000000), V(-1))), -1)                                      \
  X(__float2int_rn(V(2.5f)), 2)                                                                      \
  X(__float2int_rz(V(-2.7f)), -2)                                                                    \
  X(__float2uint_ru(V(2.1f)), 3)                                                                     \
  X(__float2ll_rd(V(-2.1f)), -3)                                                                     \
  X(__double2int_rn(V(3.5)), 4)                                                                      \
  X(__double2ull_ru(V(1e12 + 0.5)), 1000000000001)                                                   \
  X(__int2float_rn(V(16777217)), 16777216)                                                           \
  X(__ull2double_rn(V(1ull << 40)), 1ll << 40)                                                       \
  X(__double2float_rn(V(16777219.0)), 16777220)

__global__ void compute_integers(long long* out, int zero){
#define COMPUTE(expression, expected) *out++ = static_cast<long long>(expression);
    INTEGER_ROWS(COMPUTE)}

DEVICE_CASE(Integers, IntrinsicsAndConversionsGiveKnownValues) {
  struct Row {
    const char* expression;
    long long expected;
  };
#define ROW(expression, expected) {#expression, expected},
  const std::vector<Row> rows = {INTEGER_ROWS(ROW)};
  const Buffer<long long> out(rows.size());
  compute_integers<<<1, 1>>>(out, 0);
  const std::vector<long long> results = out.read();
  for (size_t i = 0; i < rows.size(); ++i) check_equal(results[i], rows[i].expected, rows[i].expression);
}

__global__ void read_in_strides(const int* table, int* out) {
  const std::size_t me = threadIdx.x;
  out[me] = table[me * 3 % 128];
}

DEVICE_CASE(Integers, StridedIndexWrapsAround) {
  constexpr int kLanes = 128;
  const Buffer<int> table(4 * kLanes, ramp);
  const Buffer<int> out(kLanes, ramp);
  read_in_strides<<<1, kLanes>>>(table, out);
  check_each(out.read(), [](int i) { return i * 3 % 128; });
}

}  // namespace hfb::device_test
