// Ordinary C++, which the optimiser turns into intrinsics, odd integer widths and aggregates.
#include <algorithm>
#include <array>

#include "tests/device/harness.h"

namespace hfb::device_test {

__host__ __device__ int branch(int i) {
  int value = i;
  switch (i & 3) {
    case 0: value = 1; break;
    case 1: value *= value; break;
    case 2: value = 100 / value; [[fallthrough]];
    case 3: value ^= 9;
  }
  return value;
}

DEVICE_CASE(Language, Switch) {
  check_each(on_device<int>([] __device__(int i) { return branch(i); }), branch);
}

struct Totals {
  long count;
  float steps;
};

__host__ __device__ __attribute__((noinline)) Totals advance(Totals totals, unsigned value) {
  return {totals.count * 3 + __builtin_popcount(value), totals.steps + 1};
}

__host__ __device__ long mixture(int i) {
  const auto value = static_cast<unsigned>(i);
  int bins[20] = {};
  const int weights[] = {3, 1, 4, 1, 5, 9};
  Totals totals{1, 0};
  for (unsigned step = 0; step < value % 9; ++step) {
    bins[(value + step) % 20] += weights[step % 6];
    totals = advance(totals, value + step);
  }
  unsigned long triangle = 0;
  for (unsigned step = 0; step < value; ++step) triangle += step;
  unsigned product = 0;
  const bool overflowed = __builtin_mul_overflow(value, 1u << 26, &product);
  const unsigned clamped = value > 9 ? value - 9 : 0, rotated = value << 29 | value >> 3;
  return bins[value % 20] + totals.count + static_cast<long>(totals.steps) + triangle + clamped + rotated % 7 +
         overflowed;
}

DEVICE_CASE(Language, LoopsArraysAndStructsMatchTheHost) {
  check_each(on_device<long>([] __device__(int i) { return mixture(i); }), mixture);
}

__host__ __device__ int use_library(int i) {
  std::array<int, 4> values = {i, 7, -i, 100};
  int copy[4];
  std::memset(copy, 0, sizeof copy);
  memcpy(copy, values.data(), (i % 4 + 1) * sizeof(int));
  alignas(Totals) char storage[sizeof(Totals)];
  const Totals* totals = new (storage) Totals{std::min(i, 50), 0};
  return copy[1] + copy[2] + std::max(values[i % 4], 5) + std::abs(-i) + static_cast<int>(totals->count);
}

DEVICE_CASE(Language, StandardLibraryMatchesTheHost) {
  check_each(on_device<int>([] __device__(int i) { return use_library(i); }), use_library);
}

__global__ void blend(float4* points, const float4* weights, int3 shift, uchar2* bytes) {
  float4 point = -points[threadIdx.x] * __ldg(weights) + 1;
  point /= 2;
  point.w += static_cast<float>((shift * 2 - make_int3(1, 1, 1)).z);
  points[threadIdx.x] = point;
  bytes[threadIdx.x] = (~bytes[threadIdx.x] & 15) << make_uchar2(0, 4);
}

DEVICE_CASE(VectorTypes, TakeAnyNumbersInBracesAndStepAndIndex) {
  check_each(on_device<float>([] __device__(int i) {
               float4 vector{i, 2.5, 3U, 4};
               const float4 before = vector++;
               return before[i % 4] * 1000 + (--(--vector))[i % 4];
             }),
             [](int i) {
               return (i % 4 == 0 ? i : i % 4 == 1 ? 2.5 : i % 4 + 1) * 1001 - 1;
             });
}

DEVICE_CASE(VectorTypes, ArithmeticIsElementWise) {
  const Buffer<float4> points(8, [](int i) { return float4(static_cast<float>(i)); });
  const Buffer<float4> weights(1, [](int) { return make_float4(1, 2, 3, 4); });
  const Buffer<uchar2> bytes(8, [](int i) { return uchar2(static_cast<unsigned char>(i)); });
  blend<<<1, 8>>>(points, weights, {1, 2, 3}, bytes);
  CHECK(points.read()[3] == make_float4(-1, -2.5f, -4, -0.5f));
  CHECK(points.read()[3] != points.read()[4]);
  CHECK(bytes.read()[3] == make_uchar2(12, 192));
}

}  // namespace hfb::device_test
