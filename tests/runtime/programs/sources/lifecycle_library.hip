// A library for lifecycle.hip to open and close. VALUE is what its kernel adds.
#include "prelude.h"

__global__ void add_slowly(volatile int* total) {
  for (int step = 0; step < 1000; ++step) total[1] = step;
  total[0] += VALUE;
}

extern "C" const void* enqueue(int* total, int count) {
  for (int launch = 0; launch < count; ++launch) add_slowly<<<1, 1>>>(total);
  OK(hipGetLastError());
  return reinterpret_cast<const void*>(add_slowly);
}
