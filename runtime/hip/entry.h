// The C boundary. Every entry point runs its body through one of these, so that no exception crosses it and every
// failure is recorded and told in the same way.
#pragma once

#include <new>

#include "runtime/base/os/lifecycle.h"
#include "runtime/core/errors.h"
#include "runtime/core/release.h"
#include "runtime/core/session.h"
#include "runtime/core/thread_state.h"

// For entry points that the public headers do not declare.
#define HFB_EXPORT extern "C" __attribute__((visibility("default")))

namespace hfb::hip {

// Both update the thread's last error and return the call's result. `call` names the entry point.
hipError_t succeeded() noexcept;
hipError_t failed(const char* call, const Error& error) noexcept;

// Keeps the text for hfb_last_error and logs it.
void explain(const char* call, const Error& error);

// `body` returns a Status. It takes the Session if it needs a device, and nothing otherwise.
template <class Body>
Status guarded(Body&& body) {
  try {
    if constexpr (std::invocable<Body>) {
      return body();
    } else {
      HFB_TRY(Session * session, open_session());
      return body(*session);
    }
  } catch (const std::bad_alloc&) {
    return Error{Errc::out_of_memory, "no host memory"};  // short enough to need none
  } catch (const std::exception& error) {
    return Error{Errc::driver, error.what()};
  }
}

hipError_t entry(const char* call, auto&& body) {
  const Status status = guarded(body);
  return status ? succeeded() : failed(call, status.error());
}

// Static destructors make the next three kinds of call and check the result, perhaps after the driver has shut down.

// For calls that release something. Nothing is then left for them to do.
hipError_t cleanup_entry(const char* call, auto&& body) {
  const Status status = guarded(body);
  return status || status.error().code == Errc::shut_down ? succeeded() : failed(call, status.error());
}

// For calls that wait. They then succeed only if there was nothing to wait for.
hipError_t waiting_entry(const char* call, auto&& body) {
  const Status status = guarded(body);
  const auto is_idle = [] { return !session_if_open() || !session_if_open()->is_busy(); };
  return status || (status.error().code == Errc::shut_down && is_idle()) ? succeeded() : failed(call, status.error());
}

// For calls that never reach the driver once it is open. They go on working.
hipError_t query_entry(const char* call, auto&& body) {
  Session* session = process_stage() == Stage::driver_gone ? session_if_open() : nullptr;
  return session ? entry(call, [&] { return body(*session); }) : entry(call, body);
}

inline Status require_outputs(const auto*... pointers) {
  return require((... && pointers), "a pointer for a result is null");
}

// The outcome of a call that asks whether some work is done.
inline Status require_done(const Result<bool>& is_done) {
  HFB_CHECK(is_done);
  return *is_done ? Status() : refuse(hipErrorNotReady, "");
}

// A list that a call is given by its start and its length.
template <class T>
Result<std::span<const T>> list_of(const T* start, std::size_t count) {
  HFB_CHECK(require(start || count == 0, "a list is null, and its length is not 0"));
  return std::span(start, count);
}

// Writes a call's one result.
template <class T>
Status store(T* output, const std::type_identity_t<T>& value) {
  HFB_CHECK(require_outputs(output));
  *output = value;
  return {};
}

}  // namespace hfb::hip
