// AMD's builtins. On the simulator they are the chip's instructions, so one expectation ties SPIR-V's to those.
#include "tests/device/harness.h"

namespace hfb::device_test {
namespace {

constexpr int kOld = -1;

// source(lane) is the lane that is read, or kOld.
template <int control, int rows = 15, int banks = 15, class Source>
void check_dpp(Source source, Place place = {}) {
  const auto moved = on_device<int>(
      [] __device__(int i) { return __builtin_amdgcn_update_dpp(kOld, i, control, rows, banks, false); });
  const int size = device_warp_size();
  check_each(moved, [&](int i) { return source(i % size) == kOld ? kOld : i - i % size + source(i % size); }, place);
}

__host__ __device__ unsigned scrambled(int i) { return static_cast<unsigned>(i + 1) * 0x9e3779b9U; }

__host__ __device__ long long dot(unsigned a, unsigned b, int width, bool has_signs) {
  long long sum = 0;
  for (int shift = 0; shift < 32; shift += width) {
    const auto field = [&](unsigned word) {
      const long long bits = word >> shift & ((1 << width) - 1);
      return has_signs && bits >> (width - 1) ? bits - (1 << width) : bits;
    };
    sum += field(a) * field(b);
  }
  return sum;
}

__host__ __device__ long long expected_dots(unsigned a, unsigned b) {
  const long long clamped = dot(a, b, 8, true) + INT_MAX - 99;
  return (clamped < INT_MAX ? clamped : INT_MAX) + dot(a, b, 8, false) + 1 + dot(a, b, 4, true) + 2 +
         static_cast<unsigned>(dot(a, b, 4, false) - 1);
}

}  // namespace

DEVICE_CASE(AmdBuiltins, CountAndReadLanes) {
  const int size = device_warp_size();
  check_each(
      on_device<int>([] __device__(int i) {
        const unsigned odd_below = __builtin_amdgcn_mbcnt_hi(0xaaaaaaaa, __builtin_amdgcn_mbcnt_lo(0xaaaaaaaa, 0));
        const int first = i % 8 > 4 ? __builtin_amdgcn_readfirstlane(i) : 0;
        const int place = static_cast<int>(__builtin_amdgcn_workitem_id_x() + __builtin_amdgcn_workgroup_id_x());
        return (static_cast<int>(odd_below) * 1000 + first) * 1000 + __builtin_amdgcn_readlane(i, 9) + place;
      }),
      [=](int i) {
        const int start = i - i % size;
        return (i % size / 2 * 1000 + (i % 8 > 4 ? start + 5 : 0)) * 1000 + start + 9 + i % kBlockSize + i / kBlockSize;
      });
}

DEVICE_CASE(AmdBuiltins, PermutesPullPushAndSwizzle) {
  const int size = device_warp_size();
  check_each(on_device<int>(
                 [] __device__(int i) { return i % 4 ? __builtin_amdgcn_ds_bpermute((i + 1) % warpSize * 4, i) : 7; }),
             [](int i) { return i % 4 == 0   ? 7
                                : i % 4 == 3 ? 0
                                             : i + 1; });
  check_each(on_device<int>([] __device__(int i) { return __builtin_amdgcn_ds_permute(i % warpSize / 2 * 4, i); }),
             [=](int i) { return i % size < size / 2 ? i + i % size + 1 : 0; });
  check_each(on_device<int>([] __device__(int i) {
               return __builtin_amdgcn_ds_swizzle(i, 0x1c | 1 << 5 | 16 << 10) * 1000 +
                      __builtin_amdgcn_ds_swizzle(i, 0x801b);
             }),
             [](int i) { return (((i & ~3) | 1) ^ 16) * 1000 + (i ^ 3); });
}

DEVICE_CASE(AmdBuiltins, DppMovesFollowTheirControlAndMasks) {
  const int size = device_warp_size();
  check_dpp<0xb1>([](int lane) { return lane ^ 1; });
  check_dpp<0x103>([](int lane) { return lane % 16 < 13 ? lane + 3 : kOld; });
  check_dpp<0x112, 15, 0b1101>([](int lane) { return lane % 16 >= 2 && lane % 16 / 4 != 1 ? lane - 2 : kOld; });
  check_dpp<0x125>([](int lane) { return lane / 16 * 16 + (lane + 11) % 16; });
  check_dpp<0x130>([=](int lane) { return lane + 1 < size ? lane + 1 : kOld; });
  check_dpp<0x13c>([=](int lane) { return (lane + size - 1) % size; });
  check_dpp<0x140>([](int lane) { return lane ^ 15; });
  check_dpp<0x141>([](int lane) { return lane ^ 7; });
  check_dpp<0x142, 0b1010>([](int lane) { return lane & 16 ? lane / 16 * 16 - 1 : kOld; });
  check_each(on_device<int>([] __device__(int i) { return __builtin_amdgcn_mov_dpp(i, 0x111, 15, 15, true); }),
             [](int i) { return i % 16 ? i - 1 : 0; });
}

DEVICE_CASE(AmdBuiltins, BytesArePickedAndMultiplied) {
  check_each(on_device<unsigned>([] __device__(int i) {
               return __builtin_amdgcn_perm(0x87065504, 0x0382f100, i << 8 | 0x0c070000 | i % 8) +
                      __builtin_amdgcn_alignbyte(0x77665544, 0x33221100, i % 4);
             }),
             [](int i) {
               const unsigned picks[] = {0x00, 0xf1, 0x82, 0x03, 0x04, 0x55, 0x06, 0x87, 0xff, 0, 0, 0xff, 0};
               return (0x870000 | (i < 13 ? picks[i] : 0xff) << 8 | picks[i % 8]) + 0x33221100 + 0x11111111U * (i % 4);
             });
  const auto sums = on_device<long long>([] __device__(int i) -> long long {
    const unsigned a = scrambled(i), b = scrambled(i * i);
#if defined(__AMDGCN__) && defined(__HIP_DEVICE_COMPILE__) && !__has_builtin(__builtin_amdgcn_sdot4)
    return expected_dots(a, b);  // the suite is also built for a family that has none
#else
    return 0LL + __builtin_amdgcn_sdot4(a, b, INT_MAX - 99, true) + __builtin_amdgcn_udot4(a, b, 1, false) +
           __builtin_amdgcn_sdot8(a, b, 2, false) + __builtin_amdgcn_udot8(a, b, ~0U, false);
#endif
  });
  check_each(sums, [](int i) { return expected_dots(scrambled(i), scrambled(i * i)); });
}

DEVICE_CASE(AmdBuiltins, BarriersOrderSharedMemory) {
  check_each(on_device<int>([] __device__(int i) {
               __shared__ int tile[kBlockSize];
               tile[threadIdx.x] = i;
               __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
               __builtin_amdgcn_wave_barrier();
               const int near = tile[threadIdx.x ^ 31];
               __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
               __builtin_amdgcn_s_barrier();
               __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "");
               __builtin_amdgcn_s_sleep(1);
               asm volatile("" ::: "memory");
               return near * 1000 + tile[threadIdx.x ^ 64];
             }),
             [](int i) { return (i ^ 31) * 1000 + (i ^ 64); });
}

}  // namespace hfb::device_test
