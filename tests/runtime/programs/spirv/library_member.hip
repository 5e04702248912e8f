// One module of a library. The test links it in many times over.
#include <hip/hip_runtime.h>

extern "C" void add_launcher(void (*launch)(int*));

static __device__ int answer = 42;
static __global__ void fetch(int* out) { *out = answer++; }

__attribute__((constructor)) static void announce() {
  add_launcher([](int* out) { fetch<<<1, 1>>>(out); });
}
