// Built with -mprintf-kind=buffered. The argument names a kernel.
#undef NDEBUG
#include <hip/hip_runtime.h>

#include <cstdio>
#include <string>

// The device libraries of ROCm 5.2 lack the routine that clang calls for room in the buffer.
#ifdef WITH_OWN_ALLOCATOR
extern "C" __device__ __attribute__((used)) __attribute__((address_space(1))) char* __printf_alloc(unsigned size) {
  constexpr int kBufferArgument = 9;
  auto* const* hidden =
      reinterpret_cast<unsigned* const*>(reinterpret_cast<size_t>(__builtin_amdgcn_implicitarg_ptr()));
  unsigned* header = hidden[kBufferArgument];
  const unsigned offset = atomicAdd(&header[0], size);
  const size_t room = offset + size <= header[1] ? reinterpret_cast<size_t>(header + 2) + offset : 0;
  return reinterpret_cast<__attribute__((address_space(1))) char*>(room);
}
#endif

__global__ void quiet(int* total) { *total += 1; }

__global__ void greet(int* total, const char* format) {
  printf("%d: %s, %.1f%%\n", *total, format + 3, 2.5f);
  printf(format, ++*total);
}

__global__ void flood(const char* format) { printf("%s", format); }

__global__ void insist(int* total) { assert(*total < 0); }

int main(int, char** argv) {
  const std::string what = argv[1];
  int* total = nullptr;
  char* text = nullptr;
  if (hipMallocManaged(&total, sizeof *total) != hipSuccess || hipHostMalloc(&text, 1024) != hipSuccess) return 2;
  *total = 0;
  std::snprintf(text, 1024, "%s", what == "flood" ? std::string(1000, '.').c_str() : "%d\nlate");
  quiet<<<1, 1>>>(total);
  for (int i = 0; i < 2 && what == "greet"; ++i) greet<<<1, 1>>>(total, text);
  if (what == "flood") flood<<<5, 1024>>>(text);
  if (what == "insist") insist<<<1, 1>>>(total);
  const hipError_t result = hipDeviceSynchronize();
  std::printf("|%s %d\n", hipGetErrorName(result), result == hipSuccess ? *total : 0);
}
