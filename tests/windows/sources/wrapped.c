/* Uses the symbols of scale.hip that `hip-fatbin wrap --name scale` defines. */
#include "hip/hip_runtime_api.h"
#include "say.h"

extern const char scale, factor;
extern hfb_guard hfb_guard_of_scale;

EXPORTED void run(void) {
  CHECK(HFB_FAT_BINARY(scale) == (void**)&hfb_guard_of_scale.wrapper);
  CHECK((uintptr_t)hfb_guard_of_scale.wrapper.binary % 4096 == 0);
  float* values = NULL;
  int count = 9;
  size_t size = 0;
  void* arguments[] = {(void*)&values, &count};
  OK(hipMalloc((void**)&values, 64));
  OK(hipLaunchKernel(&scale, (dim3){1, 2, 3}, (dim3){4, 5, 6}, arguments, 0, NULL));
  OK(hipGetSymbolSize(&size, &factor));
  CHECK(size == sizeof(float));
}
