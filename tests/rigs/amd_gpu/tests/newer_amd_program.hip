// A program for AMD's HIP 6 and 7. It uses their fill kernel, copy engines, scratch and managed memory.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <numeric>
#include <vector>

constexpr unsigned kCount = 65536;
constexpr unsigned kBytes = kCount * sizeof(unsigned);

__global__ void add(const unsigned* in, unsigned* out, unsigned* total) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  volatile unsigned scratch[8];
  scratch[i % 8] = in[i];
  out[i] += 3 * scratch[i % 8];
  atomicAdd(total, in[i]);
}

int main() {
  std::vector<unsigned> numbers(kCount);
  std::iota(numbers.begin(), numbers.end(), 0);
  unsigned *in = nullptr, *out = nullptr, *total = nullptr;
  int version = 0;
  if (hipRuntimeGetVersion(&version) || hipMalloc(&in, kBytes) || hipMalloc(&out, kBytes) ||
      hipMallocManaged(&total, sizeof *total) || hipMemset(out, 1, kBytes) ||
      hipMemcpy(in, numbers.data(), kBytes, hipMemcpyHostToDevice)) {
    return 1;
  }
  *total = 0;
  add<<<kCount / 256, 256>>>(in, out, total);
  if (hipGetLastError() || hipMemcpy(numbers.data(), out, kBytes, hipMemcpyDeviceToHost)) return 1;
  unsigned right = 0;
  for (unsigned i = 0; i < kCount; ++i) right += numbers[i] == 0x01010101 + 3 * i;
  std::printf("HIP %d: %u of %u right, %u in all\n", version / 10'000'000, right, kCount, *total);
}
