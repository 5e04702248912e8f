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

// Each returns the command as it can be recorded, or says what is wrong with it.
Result<Copy> checked(Session& session, Device& device, Copy copy);
Result<Fill> checked(Session& session, Fill fill);

// For a command that was checked earlier. It fails if the region's memory has been freed since. It gives the ID of
// the allocation that lies there now, or 0 for memory that is pageable or a graph's.
Result<std::uint32_t> check_not_freed(Session& session, const Region& region, Shape shape);

Status transfer(Session& session, Copy copy, Schedule schedule);
Status transfer(Session& session, Fill fill, Schedule schedule);

inline Copy linear_copy(void* to, const void* from, std::size_t size, hipMemcpyKind kind) {
  return {{to, size}, {from, size}, {size}, kind};
}

inline Status copy_bytes(Session& session, void* to, const void* from, std::size_t size, hipMemcpyKind kind,
                         Schedule schedule) {
  return transfer(session, linear_copy(to, from, size, kind), schedule);
}

// The shape's width counts values.
Result<Fill> fill_of_values(Region to, Shape shape, std::uint32_t value, std::size_t value_size);

// The regions that HIP's structs describe.
Result<Copy> copy_in_3d(const hipMemcpy3DParms* parameters);
Result<Region> region_at(const hipPitchedPtr& pointer, hipPos position, Shape shape);

}  // namespace hfb::hip
