// What a kernel asks of the host, on AMD's own headers and device libraries.
#include <hip/hip_runtime.h>

#include <cassert>
#include <string>

__global__ void speak(const char* word) {
  if (threadIdx.x == 70) printf("%s|%5d|%-6.2f|%llx|%c|%*d|100%%\n", word, -7, 2.5, 1ULL << 40, 'q', 3, 1);
}
__global__ void chorus() { printf("x"); }
__global__ void insist(int value) { assert(value == 1); }
__global__ void use_heap(int* out) {
  auto* numbers = static_cast<volatile int*>(malloc(100 * sizeof(int)));
  for (int index = 0; index < 100; ++index) numbers[index] = index;
  *out = numbers[99] + numbers[50];
  free(const_cast<int*>(numbers));
}

int main(int, char** argv) {
  const std::string scenario = argv[1];
  int* shared = nullptr;
  if (hipHostMalloc(&shared, 4096) != hipSuccess) return 1;
  if (scenario == "printf") {
    strcpy(reinterpret_cast<char*>(shared), "a string that is longer than the fifty-six bytes of one packet");
    speak<<<1, 128>>>(reinterpret_cast<char*>(shared));
    chorus<<<2, 100>>>();
  } else if (scenario == "assert") {
    insist<<<1, 1>>>(1);
    insist<<<1, 1>>>(2);
  } else if (scenario == "malloc") {
    use_heap<<<1, 1>>>(shared);
    if (hipDeviceSynchronize() == hipSuccess) printf("%d", *shared);
  }
  printf(" %s\n", hipGetErrorName(hipDeviceSynchronize()));
}
