// Output and checks for programs that have no C library, as those for Microsoft's ABI have none here. Every module
// writes straight to the process's standard output, so their lines come out in order.
#pragma once

#include <stdarg.h>
#include <stdint.h>

#include "hip_fatbin.h"

#ifdef __HIP_DEVICE_COMPILE__
#define EXPORTED extern "C"
#elif defined(__cplusplus)
#define EXPORTED extern "C" __declspec(dllexport)
#else
#define EXPORTED __declspec(dllexport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

#ifdef WINAPI
#include <stdio.h>
#else
void* GetStdHandle(unsigned long which);
int WriteFile(void* file, const void* bytes, unsigned long size, unsigned long* written, void*);
int TerminateProcess(void* process, unsigned status);
void* GetCurrentProcess(void);
int _vsnprintf(char* out, size_t capacity, const char* format, va_list arguments);
#endif

static inline void say(const char* format, ...) {
  char line[2048];
  va_list arguments;
  va_start(arguments, format);
  const int length = _vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  unsigned long written = 0;
  WriteFile(GetStdHandle((unsigned long)-11), line, (unsigned long)length, &written, 0);  // NOLINT: C has no nullptr
}

#ifdef __cplusplus
}
#endif

// A failure prints its line and ends the process with 1.
#define CHECK(condition) \
  ((condition)           \
       ? 0               \
       : (say("%s:%d: not true: %s\n", __FILE__, __LINE__, #condition), TerminateProcess(GetCurrentProcess(), 1)))
#define OK(call) CHECK((call) == hipSuccess)
