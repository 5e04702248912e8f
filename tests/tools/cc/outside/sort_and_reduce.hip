#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

#include <numeric>
#include <vector>

#include "tests/tools/cc/outside/results.h"

int main() {
  constexpr int kCount = 5000;
  std::vector<int> values(kCount), sorted(kCount);
  for (int i = 0; i < kCount; ++i) values[i] = i * 7919 % 4001 - 2000;
  thrust::device_vector<int> on_device(values.begin(), values.end());
  thrust::sort(on_device.begin(), on_device.end());
  thrust::copy(on_device.begin(), on_device.end(), sorted.begin());
  const int sum = thrust::reduce(on_device.begin(), on_device.end(), 7);
  std::sort(values.begin(), values.end());
  tally("sorted", kCount, [&](int i) { return sorted[i] == values[i]; });
  tally("sum", 1, [&](int) { return sum == std::accumulate(values.begin(), values.end(), 7); });
}
