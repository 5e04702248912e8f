// Device code that is linked across files, and what the runtime did to run it.
//
//   hip-fatbin cc -fgpu-rdc --offload-arch=gfx906 main.hip polynomial.hip -o rdc
#include <hip_fatbin.h>

#include <vector>

#include "../check.h"
#include "polynomial.h"

__global__ void tabulate(int* values, int count) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < count) values[x] = polynomial(x);
}

int main() {
  constexpr int kCount = 1000;
  int* on_device = nullptr;
  std::vector<int> values(kCount);
  CHECK(hipMalloc(&on_device, kCount * sizeof(int)));
  CHECK(set_coefficients({3, 2, 1}));
  tabulate<<<(kCount + 255) / 256, 256>>>(on_device, kCount);
  CHECK(hipGetLastError());
  CHECK(hipMemcpy(values.data(), on_device, kCount * sizeof(int), hipMemcpyDeviceToHost));
  CHECK(hipFree(on_device));

  int right = 0;
  for (int x = 0; x < kCount; ++x) right += values[x] == 3 * x * x + 2 * x + 1;

  hfb_loaded_image image = {sizeof image};
  hfb_counters counters = {sizeof counters};
  if (hfb_get_kernel_image(reinterpret_cast<const void*>(tabulate), 0, &image) != HFB_OK ||
      hfb_get_counters(&counters) != HFB_OK) {
    std::fprintf(stderr, "%s\n", hfb_last_error());
    return EXIT_FAILURE;
  }
  std::printf("result         %d of %d values are right\n", right, kCount);
  std::printf("registrations  %lu, for two files\n", counters.register_calls);
  std::printf("image chosen   %s, %lu bytes, on %s\n", image.target, image.size, image.backend);
  std::printf("bytes copied   %lu\n", counters.bytes_copied);
  return right == kCount ? EXIT_SUCCESS : EXIT_FAILURE;
}
