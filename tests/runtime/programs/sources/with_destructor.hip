// With LIBRARY: device code whose destructor doubles a number on the host. Without: a program that uses it.
#include <dlfcn.h>

#include "prelude.h"

#ifdef LIBRARY
__device__ int* watched;

#ifdef __HIP_DEVICE_COMPILE__
__device__ __attribute__((destructor, used)) void on_unload() { *watched *= 2; }
#endif

__global__ void watch(int* number) { *(watched = number) += 1; }

extern "C" void enqueue(int* number) {
  for (int launch = 0; launch < 21; ++launch) watch<<<1, 1>>>(number);
}
#else
int main() {
  int* number = nullptr;
  OK(hipHostMalloc(&number, sizeof *number));
  *number = 0;
  void* library = dlopen("./libdestructor.so", RTLD_NOW);
  reinterpret_cast<void (*)(int*)>(dlsym(library, "enqueue"))(number);
  dlclose(library);
  printf("%d\n", *number);
}
#endif
