// The C function ENTRY adds to a device variable that starts at FIRST, and returns the sum, or -1 if the launch fails.
// It uses only what AMD's runtime has too.
#include "hip/detail/indices.h"
#include "hip/detail/keywords.h"
#include "hip/hip_runtime_api.h"

namespace NAMESPACE {

__device__ int tally = FIRST;

__global__ void add(int amount, int* result) { *result = tally += amount; }

extern "C" int ENTRY(int amount) {
  int* result = nullptr;
  int sum = -1;
  if (hipMalloc(&result, sizeof sum) != hipSuccess) return -2;
  add<<<1, 1>>>(amount, result);
  if (hipGetLastError() == hipSuccess) (void)hipMemcpy(&sum, result, sizeof sum, hipMemcpyDeviceToHost);
  (void)hipFree(result);
  return sum;
}

}  // namespace NAMESPACE
