// Prints the sum of the first hundred squares, which the device computes.
#include <hip/hip_runtime.h>
#include <hip_fatbin.h>

__global__ void add_square(unsigned* sum) {
  const unsigned number = threadIdx.x + 1;
  atomicAdd(sum, number * number);
}

int main() {
  unsigned sum = 0;
  unsigned* on_device = nullptr;
  if (hipMalloc(&on_device, sizeof sum) == hipSuccess && hipMemset(on_device, 0, sizeof sum) == hipSuccess) {
    add_square<<<1, 100>>>(on_device);
    if (hipGetLastError() == hipSuccess &&
        hipMemcpy(&sum, on_device, sizeof sum, hipMemcpyDeviceToHost) == hipSuccess) {
      printf("%u\n", sum);
      return 0;
    }
  }
  fprintf(stderr, "%s\n", hfb_last_error());
  return 1;
}
