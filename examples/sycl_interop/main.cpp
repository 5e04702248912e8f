// A HIP kernel, a SYCL kernel and another HIP kernel work on one buffer. The device keeps them in order, and the host
// waits once, at the end. docs/guides/sycl.md says how to build it.
#include <cstddef>
#include <cstdio>
#include <hip_fatbin_sycl.hpp>
#include <stdexcept>
#include <vector>

#include "kernels.h"

namespace {

constexpr int kCount = 4096;

void check(hipError_t status) {
  if (status != hipSuccess) throw std::runtime_error(hfb_last_error());
}

}  // namespace

int main() try {
  sycl::queue queue;
  hip_fatbin::shared_queue both(queue);
  int* values = sycl::malloc_device<int>(std::size_t{2} * kCount, queue);
  int* sums = values + kCount;

  check(write_indices(values, kCount, both.to_hip()));
  both.to_sycl().parallel_for(kCount, [=](sycl::id<1> i) { values[i] *= values[i]; });
  check(add_neighbours(values, sums, kCount, both.to_hip()));

  std::vector<int> result(kCount);
  check(hipMemcpyAsync(result.data(), sums, kCount * sizeof(int), hipMemcpyDeviceToHost, both.stream()));
  check(hipStreamSynchronize(both.stream()));
  sycl::free(values, queue);

  int right = 0;
  for (int i = 0; i < kCount; ++i) {
    const int next = (i + 1) % kCount;
    right += result[static_cast<std::size_t>(i)] == i * i + next * next ? 1 : 0;
  }
  std::printf("%d of %d sums are right on %s\n", right, kCount,
              queue.get_device().get_info<sycl::info::device::name>().c_str());
  return right == kCount ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
