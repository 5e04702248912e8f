// printf, assert and abort.
#ifndef HIP_DETAIL_OUTPUT_H
#define HIP_DETAIL_OUTPUT_H

#include <cassert>
#include <cstdio>
#include <cstdlib>

#include "atomics.h"
#include "target.h"

// SPIR-V prints only literal strings. Were two calls merged into one, their strings would become a run-time choice.
extern "C" __device__ __attribute__((__format__(__printf__, 1, 2), __nomerge__)) int printf(const char* __format, ...);

namespace std {
using ::printf;
}

// The C library's assert macro calls __assert_fail.
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)

extern "C" __device__ inline __attribute__((__noinline__, __cold__)) void __assert_fail(const char* __condition,
                                                                                        const char* __file,
                                                                                        unsigned __line,
                                                                                        const char* __function) {
#ifndef HIP_FATBIN_NO_DEVICE_LIBRARIES
  printf("%s:%u: %s: Assertion `%s' failed.\n", __file, __line, __function, __condition);
#endif
  __builtin_trap();
}

extern "C" __HFB_DEVICE __attribute__((__noreturn__)) void abort() { __builtin_trap(); }

#else

// SPIR-V cannot stop a kernel, so the runtime finds this flag set afterwards. Being inline, the flag exists only in
// modules that assert, so that the others pay nothing.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++17-extensions"
extern "C" {
inline __device__ int __hfb_assert_failed = 0;
}
#pragma clang diagnostic pop

// The runtime makes a call of this end the thread. With a volatile store, the optimiser cannot assume that it returns.
extern "C" __device__ inline __attribute__((__noinline__, __cold__)) void __hfb_stop_thread() {
  *static_cast<volatile int*>(&__hfb_assert_failed) = 1;
}

namespace __hfb {
// %s would take only a literal.
__HFB_DEVICE void __print_text(const char* __text) {
  for (; *__text != '\0'; ++__text) printf("%c", *__text);
}
}  // namespace __hfb

extern "C" __HFB_DEVICE void __assert_fail(const char* __condition, const char* __file, unsigned __line,
                                           const char* __function) {
  // Only the first thread to fail prints, or the letters of several would mix.
  if (atomicExch(&__hfb_assert_failed, 1) == 0) {
    __hfb::__print_text(__file);
    printf(":%u: ", __line);
    __hfb::__print_text(__function);
    printf(": Assertion `");
    __hfb::__print_text(__condition);
    printf("' failed.\n");
  }
  __hfb_stop_thread();
}

extern "C" __HFB_DEVICE __attribute__((__noreturn__)) void abort() {
  __hfb_stop_thread();
  __builtin_unreachable();
}

#endif

namespace std {
using ::abort;
}

// rocPRIM uses this name from AMD's headers.
#define __hip_assert(...) assert((__VA_ARGS__))

#endif
