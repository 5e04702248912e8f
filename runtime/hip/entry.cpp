#include "runtime/hip/entry.h"

#include <algorithm>

#include "runtime/base/log.h"

namespace hfb::hip {
namespace {

// What a program cannot work out from the code alone is logged by default. Its own mistakes and its probing are not.
LogLevel level_for(std::string_view call, Errc code) {
  switch (code) {
    case Errc::no_device: return call == "hipGetDeviceCount" || call == "hipInit" ? LogLevel::info : LogLevel::error;
    case Errc::invalid_configuration:
    case Errc::empty_launch:
    case Errc::oversized_block:
    case Errc::oversized_shared_memory:
    case Errc::beyond_launch_bounds:
    case Errc::unsupported:
    case Errc::damaged:
    case Errc::no_image:
    case Errc::null_kernel:
    case Errc::unknown_kernel:
    case Errc::unknown_variable:
    case Errc::device_fault:
    case Errc::kernel_aborted:
    case Errc::driver:
    case Errc::forked: return LogLevel::error;
    default: return LogLevel::info;
  }
}

// These name their own subject, and are the same whichever call ran into them.
bool stands_alone(Errc code) {
  return code == Errc::no_image || code == Errc::damaged || code == Errc::no_device || code == Errc::device_fault ||
         code == Errc::kernel_aborted || code == Errc::forked;
}

// Launches that fail in a loop are told once each.
void log_once(ThreadState& thread) {
  constexpr std::size_t kRemembered = 32;
  const std::size_t hash = std::hash<std::string>()(thread.explanation);
  if (std::ranges::count(thread.logged, hash) > 0) return;
  if (thread.logged.size() == kRemembered) thread.logged.erase(thread.logged.begin());
  thread.logged.push_back(hash);
  write_log(thread.explanation);
}

}  // namespace

void explain(const char* call, const Error& error) {
  ThreadState& thread = thread_state();
  thread.explanation = stands_alone(error.code) ? error.message : concat(call, ": ", error.message);
  if (log_enabled(level_for(call, error.code))) log_once(thread);
}

hipError_t succeeded() noexcept {
  keep_driver_for_exit();
  try {
    ThreadState& thread = thread_state();
    thread.last_result = hipSuccess;
    if (success_clears_error()) thread.last_error = hipSuccess;
  } catch (const std::bad_alloc&) {
    return hipErrorOutOfMemory;
  }
  return hipSuccess;
}

hipError_t failed(const char* call, const Error& error) noexcept {
  keep_driver_for_exit();
  const hipError_t code = to_hip_error(error, call);
  try {
    ThreadState& thread = thread_state();
    thread.last_result = code;
    if (code == hipErrorNotReady) return code;  // the answer to a query, and no failure
    thread.last_error = code;
    explain(call, error);
  } catch (const std::bad_alloc&) {
    return code;  // it has to do without its explanation
  }
  return code;
}

}  // namespace hfb::hip
