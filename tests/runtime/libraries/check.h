// For the programs of this folder. HIP, rocRAND and rocFFT all return zero for success.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <source_location>

inline void check(int status, std::source_location call = std::source_location::current()) {
  if (status == 0) return;
  std::fprintf(stderr, "%s:%u: the call returned %d\n", call.file_name(), call.line(), status);
  std::exit(1);
}
