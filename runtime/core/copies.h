// What all the copy and fill calls share.
#pragma once

#include "runtime/core/session.h"

namespace hfb::hip {

// When a call returns only after its transfer is done. A copy from the host to the host always does.
enum class Waits {
  never,
  for_the_host,  // unless the host cannot tell, since it concerns the memory of the stream's device alone
  always,
};

struct Schedule {
  hipStream_t stream;
  Waits waits;
};
inline Schedule blocking(hipStream_t stream = nullptr) { return {stream, Waits::for_the_host}; }
inline Schedule queued(hipStream_t stream) { return {stream, Waits::never}; }

// `height` rows of `width` bytes.
struct Shape {
  std::size_t width;
  std::size_t height = 1;
};

// The direction is only checked for being one. Where each pointer really lies decides what is done.
Status copy_rows(Session& session, void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                 Shape shape, hipMemcpyKind kind, Schedule schedule);

inline Status copy_bytes(Session& session, void* to, const void* from, std::size_t size, hipMemcpyKind kind,
                         Schedule schedule) {
  return copy_rows(session, to, size, from, size, {size}, kind, schedule);
}

Status fill_rows(Session& session, void* to, std::size_t pitch, Bytes pattern, Shape shape, Schedule schedule);

// `count` copies of `value`.
template <class T>
Status fill_values(Session& session, void* to, T value, std::size_t count, Schedule schedule) {
  HFB_CHECK(require(count <= SIZE_MAX / sizeof value, "the count is too large"));
  return fill_rows(session, to, count * sizeof value, bytes_of(value), {count * sizeof value}, schedule);
}

}  // namespace hfb::hip
