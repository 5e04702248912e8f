#include <hipcub/block/block_scan.hpp>
#include <numeric>

#include "tests/tools/cc/outside/results.h"

constexpr int kThreads = 256, kItems = 3, kTile = kThreads * kItems, kBlocks = 2;

__global__ void __launch_bounds__(kThreads) scan(const int* in, int* sums, int* maxima) {
  using ByWarps = hipcub::BlockScan<int, kThreads, hipcub::BLOCK_SCAN_WARP_SCANS>;
  using ByRaking = hipcub::BlockScan<int, kThreads, hipcub::BLOCK_SCAN_RAKING>;
  __shared__ ByWarps::TempStorage first;
  __shared__ ByRaking::TempStorage second;
  const unsigned start = blockIdx.x * kTile + threadIdx.x * kItems;
  int items[kItems], summed[kItems], largest[kItems];
  for (int item = 0; item < kItems; ++item) items[item] = in[start + item];
  ByWarps(first).ExclusiveSum(items, summed);
  ByRaking(second).InclusiveScan(items, largest, [](int a, int b) { return max(a, b); });
  for (int item = 0; item < kItems; ++item) sums[start + item] = summed[item], maxima[start + item] = largest[item];
}

int main() {
  constexpr int kCount = kBlocks * kTile;
  int *in = shared_array<int>(kCount), *sums = shared_array<int>(kCount), *maxima = shared_array<int>(kCount);
  for (int i = 0; i < kCount; ++i) in[i] = i * 7919 % 101 + i / 3;
  scan<<<kBlocks, kThreads>>>(in, sums, maxima);
  tally("sums", kCount, [&](int i) { return sums[i] == std::accumulate(in + i / kTile * kTile, in + i, 0); });
  tally("maxima", kCount, [&](int i) { return maxima[i] == *std::max_element(in + i / kTile * kTile, in + i + 1); });
}
