#include "tests/rigs/amd_gpu/common.h"

#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace hfb::sim {
namespace {

void print_line(const char* format, va_list arguments) {
  char text[2048];
  std::vsnprintf(text, sizeof text, format, arguments);
  std::fprintf(stderr, "sim-amd-gpu: %s\n", text);
}

}  // namespace

void report(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_line(format, arguments);
  va_end(arguments);
}

void fatal(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_line(format, arguments);
  va_end(arguments);
  std::abort();
}

u64 now_ns() {
  return static_cast<u64>(std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

}  // namespace hfb::sim
