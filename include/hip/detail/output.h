// printf and assert.
#ifndef HIP_DETAIL_OUTPUT_H
#define HIP_DETAIL_OUTPUT_H

#include <cassert>
#include <cstdio>

#include "atomics.h"
#include "target.h"

// SPIR-V prints only literal strings. Were two calls merged into one, their strings would become a run-time choice.
extern "C" __device__ __attribute__((format(printf, 1, 2), nomerge)) int printf(const char* format, ...);

namespace std {
using ::printf;
}

// The C library's assert macro calls __assert_fail.
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)

extern "C" __device__ inline __attribute__((noinline, cold)) void __assert_fail(const char* condition, const char* file,
                                                                                unsigned line, const char* function) {
#ifndef HIP_FATBIN_NO_DEVICE_LIBRARIES
  printf("%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
#endif
  __builtin_trap();
}

#else

// SPIR-V cannot stop a kernel. The thread goes on, and the runtime finds this flag set. Being inline, the flag exists
// only in modules that assert, so that the others pay nothing.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++17-extensions"
extern "C" {
inline __device__ int __hfb_assert_failed = 0;
}
#pragma clang diagnostic pop

namespace __hfb {
// %s would take only a literal.
__HFB_DEVICE void print_text(const char* text) {
  for (; *text != '\0'; ++text) printf("%c", *text);
}
}  // namespace __hfb

extern "C" __HFB_DEVICE void __assert_fail(const char* condition, const char* file, unsigned line,
                                           const char* function) {
  // Only the first thread to fail prints, or the letters of several would mix.
  if (atomicExch(&__hfb_assert_failed, 1) != 0) return;
  __hfb::print_text(file);
  printf(":%u: ", line);
  __hfb::print_text(function);
  printf(": Assertion `");
  __hfb::print_text(condition);
  printf("' failed.\n");
}

#endif

#endif
