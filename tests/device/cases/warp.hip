// Shuffles and votes, at whatever width the device has.
#include "tests/device/harness.h"

namespace hfb::device_test {

DEVICE_CASE(Warp, SizeAndLaneAgreeWithTheHost) {
  const int size = device_warp_size();
  check_each(on_device<int>([] __device__(int) { return warpSize * 100 + static_cast<int>(__lane_id()); }),
             [=](int i) { return size * 100 + i % size; });
}

DEVICE_CASE(Warp, ButterflySumsTheWarp) {
  const auto sums = on_device<int>([] __device__(int sum) {
    for (int mask = warpSize / 2; mask > 0; mask /= 2) sum += __shfl_xor(sum, mask);
    return sum;
  });
  const int size = device_warp_size();
  check_each(sums, [=](int i) { return i / size * size * size + size * (size - 1) / 2; });
}

DEVICE_CASE(Warp, ShufflesStayWithinTheirWidth) {
  const auto results = on_device<long long>([] __device__(int i) {
    const long long picked = __shfl(i, 19, 16), up = __shfl_up(i, 3, 8), down = __shfl_down(i, 2, 8);
    return ((picked * 1000 + up) * 1000 + down) * 1000 + __shfl_xor(i, 4, 4);
  });
  check_each(results, [](int i) {
    const long long picked = i / 16 * 16 + 3, up = i % 8 < 3 ? i : i - 3, down = i % 8 > 5 ? i : i + 2;
    return ((picked * 1000 + up) * 1000 + down) * 1000 + (i & ~4);
  });
}

DEVICE_CASE(Warp, ShufflesMoveValuesOfAnySize) {
  const auto results = on_device<double>([] __device__(int i) {
    return __shfl_xor(i + 1e10, 1) + __shfl_xor(static_cast<float>(i) / 4, 2) + __shfl_xor(static_cast<short>(-i), 3);
  });
  check_each(results, [](int i) { return (i ^ 1) + 1e10 + (i ^ 2) / 4.0 - (i ^ 3); });
}

DEVICE_CASE(Warp, BallotHasOneBitForEachLane) {
  const int size = device_warp_size();
  check_each(on_device<unsigned long long>([] __device__(int i) { return __ballot(i % 3 == 0) & __activemask(); }),
             [=](int i) {
               unsigned long long mask = 0;
               for (int lane = 0; lane < size; ++lane) mask |= ((i / size * size + lane) % 3 == 0 ? 1ull : 0) << lane;
               return mask;
             });
}

DEVICE_CASE(Warp, VotesSeeOnlyTheirOwnWarp) {
  const int size = device_warp_size();
  check_each(on_device<int>([] __device__(int i) { return __any(i == 70) * 10 + __all(i != 3); }),
             [=](int i) { return (i / size == 70 / size) * 10 + (i >= size); });
}

DEVICE_CASE(Warp, SyncOrdersSharedMemoryWithinAWarp) {
  const auto results = on_device<int>([] __device__(int i) {
    __shared__ int tile[kBlockSize];
    tile[threadIdx.x] = i;
    __syncwarp();
    return tile[threadIdx.x ^ 31];
  });
  check_each(results, [](int i) { return i ^ 31; });
}

// The usual end of a block's reduction.
DEVICE_CASE(Warp, OneWarpCanShuffleWhileTheOthersDoNot) {
  const auto results = on_device<int>([] __device__(int i) {
    if (static_cast<int>(threadIdx.x) < warpSize) i += __shfl_xor(i, 1);
    return i;
  });
  const int size = device_warp_size();
  check_each(results, [=](int i) { return i % kBlockSize < size ? i + (i ^ 1) : i; });
}

}  // namespace hfb::device_test
