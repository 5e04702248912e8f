// y = a * x + y: allocate, copy, launch, copy back.
//
//   hip-fatbin cc --offload-arch=gfx906 --offload-arch=spirv saxpy.hip -o saxpy
#include <hip/hip_runtime.h>

#include <vector>

#include "check.h"

__global__ void saxpy(int count, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] += a * x[i];
}

int main() {
  constexpr int kCount = 10000;
  constexpr int kBlockSize = 256;
  constexpr size_t kBytes = kCount * sizeof(float);
  std::vector<float> x(kCount), y(kCount, 1);
  for (int i = 0; i < kCount; ++i) x[i] = i;

  float *device_x, *device_y;
  CHECK(hipMalloc(&device_x, kBytes));
  CHECK(hipMalloc(&device_y, kBytes));
  CHECK(hipMemcpy(device_x, x.data(), kBytes, hipMemcpyHostToDevice));
  CHECK(hipMemcpy(device_y, y.data(), kBytes, hipMemcpyHostToDevice));

  saxpy<<<(kCount + kBlockSize - 1) / kBlockSize, kBlockSize>>>(kCount, 2, device_x, device_y);
  CHECK(hipGetLastError());

  CHECK(hipMemcpy(y.data(), device_y, kBytes, hipMemcpyDeviceToHost));
  CHECK(hipFree(device_x));
  CHECK(hipFree(device_y));

  bool correct = true;
  for (int i = 0; i < kCount; ++i) correct = correct && y[i] == 2 * i + 1;
  hipDeviceProp_t device;
  CHECK(hipGetDeviceProperties(&device, 0));
  printf("saxpy of %d elements on %s: %s\n", kCount, device.name, correct ? "correct" : "WRONG");
  return !correct;
}
