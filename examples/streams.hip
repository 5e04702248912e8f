// A pipeline of two streams: one uploads each chunk while the other works on the chunk before it.
//
//   hip-fatbin cc --offload-arch=gfx906 --offload-arch=spirv streams.hip -o streams
#include <hip/hip_runtime.h>

#include "check.h"

__global__ void square(int* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] *= values[i];
}

int main() {
  constexpr int kChunk = 1024;
  constexpr int kCount = 4 * kChunk;
  constexpr size_t kChunkBytes = kChunk * sizeof(int);

  // Only copies of pinned host memory can run in the background.
  int *host, *device;
  CHECK(hipHostMalloc(&host, kCount * sizeof(int)));
  CHECK(hipMalloc(&device, kCount * sizeof(int)));
  for (int i = 0; i < kCount; ++i) host[i] = i;

  hipStream_t upload, work;
  hipEvent_t uploaded;
  CHECK(hipStreamCreate(&upload));
  CHECK(hipStreamCreate(&work));
  CHECK(hipEventCreate(&uploaded));
  for (int start = 0; start < kCount; start += kChunk) {
    CHECK(hipMemcpyAsync(device + start, host + start, kChunkBytes, hipMemcpyHostToDevice, upload));
    CHECK(hipEventRecord(uploaded, upload));
    CHECK(hipStreamWaitEvent(work, uploaded));
    square<<<kChunk / 256, 256, 0, work>>>(device + start);
    CHECK(hipGetLastError());
    CHECK(hipMemcpyAsync(host + start, device + start, kChunkBytes, hipMemcpyDeviceToHost, work));
  }
  CHECK(hipStreamSynchronize(work));

  bool correct = true;
  for (int i = 0; i < kCount; ++i) correct = correct && host[i] == i * i;
  printf("%d squares through two streams: %s\n", kCount, correct ? "correct" : "WRONG");

  CHECK(hipEventDestroy(uploaded));
  CHECK(hipStreamDestroy(upload));
  CHECK(hipStreamDestroy(work));
  CHECK(hipFree(device));
  CHECK(hipHostFree(host));
  return !correct;
}
