#pragma once

#include <hip/hip_runtime.h>

#include <cstdio>

// Waits for the device, and prints a line unless each out[i] is expected(i).
template <class Expected>
void check(const char* pattern, const int* out, int count, Expected expected) {
  if (hipGetLastError() != hipSuccess || hipDeviceSynchronize() != hipSuccess) std::printf("%s failed\n", pattern);
  for (int i = 0; i < count; ++i) {
    if (out[i] == expected(i)) continue;
    std::printf("%s: thread %d has %d, not %d\n", pattern, i, out[i], expected(i));
    return;
  }
}
