// The warp calls that take a mask, and cooperative groups.
#include <hip/hip_cooperative_groups.h>

#include "tests/device/harness.h"

namespace hfb::device_test {
namespace {

namespace cg = cooperative_groups;
using Lanes = unsigned long long;

// The lanes of thread i's warp for whose threads `holds` does.
template <class Holds>
Lanes lanes_where(int i, Holds holds) {
  const int size = device_warp_size();
  Lanes lanes = 0;
  for (int lane = 0; lane < size; ++lane) lanes |= Lanes{holds(i / size * size + lane)} << lane;
  return lanes;
}

// The threads of i's warp for which `holds` does, in order.
template <class Holds>
std::vector<int> threads_where(int i, Holds holds) {
  std::vector<int> threads;
  for (Lanes rest = lanes_where(i, holds); rest; rest &= rest - 1) {
    threads.push_back(i - i % device_warp_size() + __builtin_ctzll(rest));
  }
  return threads;
}

int rank_among(const std::vector<int>& threads, int i) {
  return static_cast<int>(std::find(threads.begin(), threads.end(), i) - threads.begin());
}

// Each eight lanes have a mask of their own.
__device__ Lanes own_eight() { return Lanes{0xff} << (__lane_id() & ~7U); }

__device__ int sum_through_memory(const cg::thread_group& group, int* space, int value) {
  space[group.thread_rank()] = value;
  group.sync();
  int sum = 0;
  for (unsigned rank = 0; rank < group.size(); ++rank) sum += space[rank];
  group.sync();
  return sum;
}

__global__ void swap_blocks(int* values, int* out) {
  const cg::grid_group grid = cg::this_grid();
  values[grid.thread_rank()] = static_cast<int>(grid.thread_rank());
  grid.sync();
  out[grid.thread_rank()] = values[grid.size() - 1 - grid.thread_rank()] * 10 + grid.is_valid();
}

}  // namespace

DEVICE_CASE(WarpMasks, ShufflesAndVotesKeepToTheirMask) {
  check_each(on_device<int>([] __device__(int i) {
               const Lanes mask = own_eight();
               __syncwarp(mask);
               const int moved = __shfl_sync(mask, i, 1, 8) + __shfl_xor_sync(mask, i, 1) +
                                 __shfl_up_sync(mask, i, 1, 8) + __shfl_down_sync(mask, i, 1, 8);
               return moved * 100 + __any_sync(mask, i == 70) * 10 + __all_sync(mask, i != 3);
             }),
             [](int i) {
               const int moved = i / 8 * 8 + 1 + (i ^ 1) + i - (i % 8 > 0) + i + (i % 8 < 7);
               return moved * 100 + (i / 8 == 70 / 8) * 10 + (i >= 8);
             });
  check_each(on_device<Lanes>([] __device__(int i) { return __ballot_sync(own_eight(), i % 3); }),
             [](int i) { return lanes_where(i, [=](int other) { return other / 8 == i / 8 && other % 3 != 0; }); });
}

DEVICE_CASE(WarpMasks, MatchesFindTheLanesWithOneValue) {
  check_each(on_device<Lanes>([] __device__(int i) { return i % 2 ? __match_any(i % 5 + 1e12) : 0; }),
             [](int i) { return lanes_where(i, [=](int other) { return i % 2 && other % 10 == i % 10; }); });
  check_each(on_device<Lanes>([] __device__(int i) { return __match_any_sync(own_eight(), i % 3); }),
             [](int i) { return lanes_where(i, [=](int other) { return other / 8 == i / 8 && other % 3 == i % 3; }); });
  check_each(on_device<Lanes>([] __device__(int i) {
               int alike = 7;
               const Lanes lanes = __match_all_sync(own_eight(), i / 12, &alike);
               return alike == (lanes != 0) ? lanes : 1;
             }),
             [](int i) {
               return lanes_where(i, [=](int other) { return other / 8 == i / 8 && (i & ~7) / 12 == (i | 7) / 12; });
             });
}

DEVICE_CASE(WarpMasks, ReductionsCoverTheWholeWarpOrAnyPartOfIt) {
  const int size = device_warp_size();
  check_each(on_device<double>([] __device__(int i) { return __reduce_add_sync(~0ULL, i + 0.5); }),
             [=](int i) { return i / size * size * size + size * size / 2; });
  check_each(on_device<int>([] __device__(int i) {
               const Lanes mask = own_eight();
               return __reduce_min_sync(mask, -i) + __reduce_max_sync(mask, i * 1000) + __reduce_and_sync(mask, i) +
                      __reduce_or_sync(mask, i) + __reduce_xor_sync(mask, 1 << i % 8);
             }),
             [](int i) { return (i | 7) * 1000 + (i & ~7) + 255; });
  check_each(on_device<int>([] __device__(int i) { return i % 3 ? __reduce_add_sync(__activemask(), 1) : 0; }),
             [](int i) { return threads_where(i, [=](int other) { return i % 3 && other % 3; }).size(); });
}

DEVICE_CASE(Groups, TilesOfTilesKnowTheirPlaceAndShuffleWithinIt) {
  check_each(on_device<long long>([] __device__(int i) {
               const cg::thread_block_tile<16> half = cg::tiled_partition<16>(cg::this_thread_block());
               const auto quad = cg::tiled_partition<4>(half);
               static_assert(decltype(quad)::size() == 4);
               const long long place =
                   ((half.meta_group_size() * 10 + half.meta_group_rank()) * 10 + quad.meta_group_rank()) * 10 +
                   quad.thread_rank();
               const int moved = quad.shfl(i, 6) + quad.shfl_up(i, 1) + quad.shfl_down(i, 2) + half.shfl_xor(i, 9);
               return (place * 10000 + moved) * 100 + quad.ballot(i % 4 != 1) + quad.any(i == 5) * 20 +
                      half.all(i) * 40;
             }),
             [](int i) {
               const long long place = ((80 + i % kBlockSize / 16) * 10 + i % 16 / 4) * 10 + i % 4;
               const int moved = i / 4 * 4 + 2 + i - (i % 4 > 0) + i + 2 * (i % 4 < 2) + (i ^ 9);
               return (place * 10000 + moved) * 100 + 0b1101 + (i / 4 == 1) * 20 + (i >= 16) * 40;
             });
}

DEVICE_CASE(Groups, OneFunctionServesABlockATileAndAThread) {
  check_each(on_device<int>([] __device__(int i) {
               __shared__ int space[kBlockSize];
               const cg::thread_block block = cg::this_thread_block();
               const int rank = static_cast<int>(block.thread_rank());
               const int all = sum_through_memory(block, space, 1);
               const int eight = sum_through_memory(cg::tiled_partition(block, 8), space + (rank & ~7), i);
               return all + eight * 1000 + sum_through_memory(cg::this_thread(), space + rank, 2);
             }),
             [](int i) { return kBlockSize + ((i & ~7) * 8 + 28) * 1000 + 2; });
}

DEVICE_CASE(Groups, CoalescedThreadsCountByRankWhateverTheirLanes) {
  check_each(on_device<long long>([] __device__(int i) -> long long {
               if (i % 3 == 0) return -1;
               const cg::coalesced_group all = cg::coalesced_threads();
               const cg::coalesced_group four = cg::tiled_partition(all, 4), side = cg::binary_partition(all, i % 2);
               const int moved = all.shfl(i, 2) + all.shfl_up(i, 1) + four.shfl_down(i, 1) + side.shfl(i, 0);
               const long long sizes = (all.size() * 100 + all.thread_rank()) * 100 + side.size();
               return (sizes * 10000 + moved) * 100 + four.ballot(i % 3 == 1) + (four.match_any(i % 3) & 1) * 20;
             }),
             [](int i) -> long long {
               if (i % 3 == 0) return -1;
               const auto all = threads_where(i, [](int other) { return other % 3 != 0; });
               const auto side = threads_where(i, [=](int other) { return other % 3 != 0 && other % 2 == i % 2; });
               const int count = static_cast<int>(all.size()), rank = rank_among(all, i), first = rank & ~3;
               const int moved =
                   all[2] + all[std::max(rank - 1, 0)] + all[std::min({rank + 1, first + 3, count - 1})] + side[0];
               int votes = 0;
               for (int at = first; at < std::min(first + 4, count); ++at) votes |= (all[at] % 3 == 1) << (at - first);
               const long long sizes = (count * 100 + rank) * 100 + side.size();
               return (sizes * 10000 + moved) * 100 + votes + (all[first] % 3 == i % 3) * 20;
             });
}

DEVICE_CASE(Groups, GridOfOneBlockSynchronisesAnywhereAndALargerOneIfLaunchedSo) {
  const Buffer<int> values(kThreads), out(kThreads);
  swap_blocks<<<1, dim3(8, 4, kThreads / 32)>>>(values, out);
  check_each(out.read(), [](int i) { return (kThreads - 1 - i) * 10; });

  int can_cooperate = 0;
  CHECK_OK(hipDeviceGetAttribute(&can_cooperate, hipDeviceAttributeCooperativeLaunch, 0));
  if (!can_cooperate) return;
  int *first = values, *second = out;
  void* arguments[] = {&first, &second};
  CHECK_OK(hipMemset(values, 0, values.bytes()));
  CHECK_OK(hipLaunchCooperativeKernel(swap_blocks, dim3(2, 2), kThreads / 4, arguments, 0, nullptr));
  check_each(out.read(), [](int i) { return (kThreads - 1 - i) * 10 + 1; });
}

DEVICE_CASE(Groups, GridThatWasNotLaunchedToSynchroniseFailsAndSaysWhy) {
  const Buffer<int>&values = *new Buffer<int>(kThreads), &out = *new Buffer<int>(kThreads);  // the device may be lost
  OutputCapture output;
  swap_blocks<<<kBlocks, kBlockSize>>>(values, out);
  const hipError_t status = hipDeviceSynchronize();
  const std::string text = output.text();
  CHECK_STATUS(status, hipErrorLaunchFailure);
  CHECK(text.find("launched by hipLaunchCooperativeKernel") != text.npos);
}

}  // namespace hfb::device_test
