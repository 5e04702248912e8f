// A program for AMD's own HIP runtime. Its argument says what to do.
#define FQUALIFIERS __host__ __device__ inline  // rocRAND's engines are otherwise for the device only

#include <Random123/philox.h>
#include <hip/hip_runtime.h>
#include <rocrand/rocrand.h>
#include <rocrand/rocrand_xorwow.h>

#include <cassert>
#include <cstdio>
#include <string_view>
#include <vector>

constexpr unsigned kSeed = 2024;
constexpr unsigned kCount = 4096;

__global__ void greet(int base) { printf("thread %d says %.2f and %s\n", base + int(threadIdx.x), 1.5, "hello"); }

__global__ void insist(int value) { assert(value == 1); }

std::vector<unsigned> generate(rocrand_rng_type type) {
  std::vector<unsigned> numbers(kCount);
  rocrand_generator generator;
  unsigned* device = nullptr;
  const bool ok = hipMalloc(&device, kCount * sizeof(unsigned)) == hipSuccess &&
                  rocrand_create_generator(&generator, type) == ROCRAND_STATUS_SUCCESS &&
                  rocrand_set_seed(generator, kSeed) == ROCRAND_STATUS_SUCCESS &&
                  rocrand_generate(generator, device, kCount) == ROCRAND_STATUS_SUCCESS &&
                  hipMemcpy(numbers.data(), device, kCount * sizeof(unsigned), hipMemcpyDeviceToHost) == hipSuccess;
  if (!ok) std::exit(1);
  return numbers;
}

template <class Expected>
void compare(rocrand_rng_type type, Expected expected) {
  const std::vector<unsigned> numbers = generate(type);
  unsigned equal = 0;
  for (unsigned i = 0; i < kCount; ++i) equal += numbers[i] == expected(i);
  std::printf("%u of %u equal\n", equal, kCount);
}

// AMD's runtime does both with kernels of its own.
void fill_and_copy() {
  char* device = nullptr;
  char text[16] = {};
  if (hipMalloc(&device, 32) == hipSuccess && hipMemset(device, '-', 32) == hipSuccess &&
      hipMemset(device, 'x', 3) == hipSuccess &&
      hipMemcpy(device + 7, device, 5, hipMemcpyDeviceToDevice) == hipSuccess &&
      hipMemcpy(text, device, 15, hipMemcpyDeviceToHost) == hipSuccess) {
    std::puts(text);
  }
}

int main(int, char** argv) {
  const std::string_view job = argv[1];
  if (job == "printf") greet<<<1, 2>>>(40);
  if (job == "copy") fill_and_copy();
  if (job == "assert") insist<<<1, 1>>>(2);
  if (job == "philox") {
    compare(ROCRAND_RNG_PSEUDO_PHILOX4_32_10, [](unsigned i) { return philox4x32({{i / 4}}, {{kSeed}}).v[i % 4]; });
  }
  if (job == "xorwow") {
    // Each of the first numbers comes from an engine of its own, and rocRAND's header runs those on the host too.
    compare(ROCRAND_RNG_PSEUDO_XORWOW, [](unsigned i) { return rocrand_device::xorwow_engine(kSeed, i, 0).next(); });
  }
  return hipDeviceSynchronize() != hipSuccess;
}
