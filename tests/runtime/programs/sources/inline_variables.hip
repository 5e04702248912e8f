// Built three times without -fgpu-rdc, so that each image has its own copy of these variables. With PART it is a
// function of that name, and without it the program that calls two of them.
#include "prelude.h"

inline __constant__ int scale;
template <class T>
__device__ T offset;
inline __device__ int hits = 0;

#ifdef PART
__constant__ int own;  // no inline variable, though both parts have one of this name

static __global__ void report(int* out) {
  out[0] = scale;
  out[1] = offset<int>;
  out[2] = own;
  ++hits;
}

extern "C" void PART(int new_own) {
  if (new_own) OK(hipMemcpyToSymbol(static_cast<const void*>(&own), &new_own, sizeof new_own));
  DeviceArray<int> out(3);
  report<<<1, 1>>>(out.data);
  OK(hipDeviceSynchronize());
  printf("%d %d %d | ", out[0], out[1], out[2]);
}
#else
extern "C" void first(int), second(int);

static void set(const void* symbol, int value) { OK(hipMemcpyToSymbol(symbol, &value, sizeof value)); }

static void print_hits() {
  int value = 0;
  const hipError_t result = hipMemcpyFromSymbol(&value, static_cast<const void*>(&hits), sizeof value);
  result == hipSuccess ? printf("hits %d | ", value) : puts(hipGetErrorName(result));
}

int main() {
  void* address = nullptr;
  CHECK(hipGetSymbolAddress(&address, static_cast<const void*>(&scale)) == hipErrorNotSupported);
  set(&scale, 5);
  set(&offset<int>, 70);
  first(1);
  print_hits();
  second(2);
  set(&hits, 1);
  print_hits();
  set(&scale, 6);
  second(0);
  print_hits();
}
#endif
