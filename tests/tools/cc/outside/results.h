// For the programs of this folder.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

inline void check(hipError_t status, int line = __builtin_LINE()) {
  if (status == hipSuccess) return;
  std::fprintf(stderr, "line %d: %s\n", line, hipGetErrorName(status));
  std::exit(1);
}

template <class T>
T* shared_array(size_t count) {
  T* values = nullptr;
  check(hipHostMalloc(&values, count * sizeof(T)));
  return values;
}

// It first waits for the device.
template <class Agrees>
void tally(const char* what, int count, Agrees agrees) {
  check(hipGetLastError());
  check(hipDeviceSynchronize());
  int agreeing = 0;
  for (int index = 0; index < count; ++index) agreeing += agrees(index);
  std::printf("%s: %d of %d agree\n", what, agreeing, count);
}
