// y += 2x through rocSPARSE, where x has three entries. Prints y, and what the runtime had to do for it.
#define __HIP_PLATFORM_AMD__
#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <rocsparse/rocsparse.h>

#include <array>
#include <cstdio>

#include "../../../../include/hip_fatbin.h"

template <class Array>
static auto* upload(const Array& values) {
  typename Array::value_type* on_device = nullptr;
  const bool uploaded = hipMalloc(&on_device, sizeof values) == hipSuccess &&
                        hipMemcpy(on_device, values.data(), sizeof values, hipMemcpyHostToDevice) == hipSuccess;
  return uploaded ? on_device : nullptr;
}

int main() {
  rocsparse_handle handle = nullptr;
  const float alpha = 2;
  std::array<float, 6> y = {1, 2, 3, 4, 5, 6};
  float* y_on_device = upload(y);
  if (rocsparse_create_handle(&handle) ||
      rocsparse_saxpyi(handle, 3, &alpha, upload(std::array<float, 3>{10, 20, 30}), upload(std::array{0, 3, 5}),
                       y_on_device, rocsparse_index_base_zero) ||
      hipMemcpy(y.data(), y_on_device, sizeof y, hipMemcpyDeviceToHost) || rocsparse_destroy_handle(handle)) {
    return 1;
  }
  for (const float value : y) std::printf("%g ", static_cast<double>(value));

  hfb_counters counters = {sizeof counters};
  reinterpret_cast<decltype(&hfb_get_counters)>(dlsym(RTLD_DEFAULT, "hfb_get_counters"))(&counters);
  std::printf("from %lu of %lu fat binaries, %lu bytes copied\n", counters.modules_loaded,
              counters.fat_binaries_registered, counters.bytes_copied);
}
