// The C boundary for calls that come from generated code, which has no way to hear of a failure.
#pragma once

#include <exception>

namespace hfb {

// It allocates nothing, since the lack of memory is the usual cause.
void report_exception(const char* call, const std::exception& error) noexcept;

// Returns whether `step` ran to its end. It must not call a vendor's runtime, whose exceptions are its own.
bool attempt(const char* call, auto&& step) {
  try {
    step();
    return true;
  } catch (const std::exception& error) {
    report_exception(call, error);
    return false;
  }
}

}  // namespace hfb
