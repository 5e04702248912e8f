// Built several times over, so that every copy defines the same template kernel and inline variables. With COPY it is
// a function of that name, and without it the program that calls two of them.
#include "prelude.h"

#ifdef COPY
inline __constant__ int scale = 1;
inline __managed__ int calls = 0;

template <class T>
__global__ void scaled(T* out, T value) {
  *out = value * scale;
  ++calls;
}

extern "C" void COPY(int new_scale) {
  OK(hipMemcpyToSymbol(static_cast<const void*>(&scale), &new_scale, sizeof new_scale));
  DeviceArray<int> out;
  scaled<<<1, 1>>>(out.data, 7);
  OK(hipGetLastError());
  const int result = out[0];
  printf("%d/%d ", result, calls);
}
#else
extern "C" void first(int), second(int);

int main() {
  first(2);
  second(3);
  printf("%d load\n", static_cast<int>(counters().modules_loaded));
}
#endif
