#include "two_files.h"

// 16 bytes on Windows, and 24 on Linux.
struct Mixed {
  short small;
  char letters[2];
  long number;
  double real;
};

extern "C" __global__ void first(int* out, char letter, long number, Mixed mixed) {
  out[threadIdx.x] = triple(letter + number + mixed.number);
}

EXPORTED void run() {
  int* out = nullptr;
  OK(hipMalloc(&out, 1024));
  first<<<dim3(2, 3, 4), dim3(5, 6, 7)>>>(out + 2, 'x', 0x01020304, {0x1122, {'a', 'b'}, -2, 1.0});
  if (hipGetLastError() != hipSuccess) return say("%s\n", hfb_last_error());
  launch_second(out);
  twice<<<1, 1>>>(out);
  OK(hipGetLastError());
  OK(hipFree(out));
}
