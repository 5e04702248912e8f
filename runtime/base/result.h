// Errors are values: a code for programs and a message for people.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "runtime/base/text.h"

namespace hfb {

enum class Errc {
  invalid_argument,
  invalid_handle,
  stale_handle,  // its object has been destroyed
  stale_stream,
  null_kernel,
  invalid_device,
  invalid_configuration,  // a grid that the device cannot launch
  empty_launch,
  oversized_block,  // for the device
  oversized_shared_memory,
  beyond_launch_bounds,  // of the kernel
  already_registered,    // host memory
  invalid_pitch,
  no_peer_access,
  out_of_memory,
  no_device,
  unsupported,
  file,            // cannot be opened, read or written
  damaged,         // bytes that break their format
  image_rejected,  // the driver will not load this image, though it may take another
  no_image,        // nothing in a fat binary suits the device
  unknown_kernel,
  unknown_variable,
  not_found,       // a name that a module does not define
  device_fault,    // a kernel touched memory that it may not
  kernel_aborted,  // a kernel trapped, or its queue failed
  driver,          // any other failure of a vendor library
  forked,          // the device belongs to the parent process
  shut_down,       // the process is exiting
};

// A hipError_t, for the layers that do not know HIP's header.
enum class HipCode { none };

struct Error {
  Errc code;
  std::string message;
  HipCode hip_code = HipCode::none;  // set for a mistake that only a HIP call can make, and that needs no Errc
};

Error fail(Errc code, const auto&... message) { return {code, concat(message...)}; }

// A T, or the reason that there is none.
template <class T>
class [[nodiscard]] Result {
 public:
  template <class U = T>
    requires std::convertible_to<U, T>
  Result(U&& value) : state_(std::in_place_index<0>, std::forward<U>(value)) {}
  Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  T& operator*() & { return std::get<0>(state_); }
  const T& operator*() const& { return std::get<0>(state_); }
  T&& operator*() && { return std::get<0>(std::move(state_)); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  const Error& error() const { return std::get<1>(state_); }

 private:
  std::variant<T, Error> state_;
};

// Success (`return {};`), or the reason for failure.
class [[nodiscard]] Status {
 public:
  Status() = default;
  Status(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return !error_; }
  const Error& error() const { return *error_; }

 private:
  std::optional<Error> error_;
};

inline Status require(bool condition, std::string_view complaint) {
  return condition ? Status() : fail(Errc::invalid_argument, complaint);
}

}  // namespace hfb

// Returns from the calling function if a Status or Result holds an error.
#define HFB_CHECK(...)                                                                     \
  do {                                                                                     \
    if (const auto& hfb_checked = (__VA_ARGS__); !hfb_checked) return hfb_checked.error(); \
  } while (false)

// HFB_TRY(auto header, read_header(bytes)); takes a Result's value, or returns its error.
#define HFB_TRY(target, ...) HFB_TRY_AS(HFB_PASTE(hfb_result_, __COUNTER__), target, __VA_ARGS__)
#define HFB_TRY_AS(result, target, ...) \
  auto result = (__VA_ARGS__);          \
  if (!result) return result.error();   \
  target = *std::move(result)
#define HFB_PASTE(a, b) HFB_PASTE_EXPANDED(a, b)
#define HFB_PASTE_EXPANDED(a, b) a##b
