#include "runtime/hip/entry.h"

#include "runtime/base/log.h"

namespace hfb::hip {
namespace {

// What a program cannot work out from the code alone is logged by default. Its own mistakes and its probing are not.
LogLevel level_for(std::string_view call, Errc code) {
  switch (code) {
    case Errc::no_device: return call == "hipGetDeviceCount" || call == "hipInit" ? LogLevel::info : LogLevel::error;
    case Errc::invalid_configuration:
    case Errc::unsupported:
    case Errc::damaged:
    case Errc::no_image:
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

}  // namespace

hipError_t to_hip_error(Errc code) {
  switch (code) {
    case Errc::invalid_argument: return hipErrorInvalidValue;
    case Errc::invalid_handle: return hipErrorInvalidHandle;
    case Errc::invalid_device: return hipErrorInvalidDevice;
    case Errc::invalid_configuration: return hipErrorInvalidConfiguration;
    case Errc::invalid_direction: return hipErrorInvalidMemcpyDirection;
    case Errc::already_registered: return hipErrorHostMemoryAlreadyRegistered;
    case Errc::not_registered: return hipErrorHostMemoryNotRegistered;
    case Errc::invalid_pitch: return hipErrorInvalidPitchValue;
    case Errc::invalid_context: return hipErrorInvalidContext;
    case Errc::missing_configuration: return hipErrorMissingConfiguration;
    case Errc::unsupported_limit: return hipErrorUnsupportedLimit;
    case Errc::no_peer_access: return hipErrorPeerAccessUnsupported;
    case Errc::peer_already_enabled: return hipErrorPeerAccessAlreadyEnabled;
    case Errc::peer_not_enabled: return hipErrorPeerAccessNotEnabled;
    case Errc::not_ready: return hipErrorNotReady;
    case Errc::out_of_memory: return hipErrorOutOfMemory;
    case Errc::no_device: return hipErrorNoDevice;
    case Errc::unsupported: return hipErrorNotSupported;
    case Errc::file: return hipErrorFileNotFound;
    case Errc::damaged:
    case Errc::image_rejected: return hipErrorInvalidImage;
    case Errc::no_image: return hipErrorNoBinaryForGpu;
    case Errc::unknown_kernel: return hipErrorInvalidDeviceFunction;
    case Errc::unknown_variable: return hipErrorInvalidSymbol;
    case Errc::not_found: return hipErrorNotFound;
    case Errc::device_fault: return hipErrorIllegalAddress;
    case Errc::kernel_aborted: return hipErrorLaunchFailure;
    case Errc::forked: return hipErrorNotInitialized;
    case Errc::shut_down: return hipErrorDeinitialized;
    case Errc::driver: break;
  }
  return hipErrorUnknown;
}

void explain(const char* call, const Error& error) {
  ThreadState& thread = thread_state();
  thread.explanation = stands_alone(error.code) ? error.message : concat(call, ": ", error.message);
  // Launches that fail in a loop are told once each.
  if (log_enabled(level_for(call, error.code)) && thread.is_news(thread.explanation)) write_log(thread.explanation);
}

hipError_t succeeded() noexcept {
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
  const hipError_t code = to_hip_error(error.code);
  try {
    ThreadState& thread = thread_state();
    thread.last_result = code;
    if (error.code == Errc::not_ready) return code;
    thread.last_error = code;
    explain(call, error);
  } catch (const std::bad_alloc&) {
    return code;  // it has to do without its explanation
  }
  return code;
}

}  // namespace hfb::hip
