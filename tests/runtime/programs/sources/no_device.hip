// A program that falls back to the host when there is no GPU, and still uses its managed variable.
#include <hip/hip_runtime.h>

__managed__ int total = 40;
__global__ void add_two() { total += 2; }

int main() {
  int count = -1;
  const hipError_t status = hipGetDeviceCount(&count);
  if (count > 0) {
    add_two<<<1, 1>>>();
    if (hipDeviceSynchronize() != hipSuccess) return 1;
  } else {
    total += 2;
  }
  printf("%s %d %d\n", hipGetErrorName(status), count, total);
}
