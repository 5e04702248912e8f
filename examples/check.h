// Stops the program if a HIP call fails.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                                       \
  do {                                                                                    \
    if (const hipError_t status = (call); status != hipSuccess) {                         \
      std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, hipGetErrorString(status)); \
      std::exit(EXIT_FAILURE);                                                            \
    }                                                                                     \
  } while (false)
