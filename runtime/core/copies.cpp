#include "runtime/core/copies.h"

#include "runtime/base/os/address_space.h"
#include "runtime/core/errors.h"
#include "runtime/core/release.h"

namespace hfb::hip {
namespace {

// Returns the allocation that holds the rows, if they lie in one that we know.
Result<std::optional<Allocation>> check_rows(Session& session, const void* start, std::size_t pitch, Shape shape) {
  HFB_CHECK(require(start, "a pointer is null"));
  if (shape.width > pitch) return fail(Errc::invalid_pitch, "rows of ", shape.width, " bytes have a pitch of ", pitch);
  std::size_t extent = 0;
  const bool overflows =
      __builtin_mul_overflow(pitch, shape.height - 1, &extent) || __builtin_add_overflow(extent, shape.width, &extent);
  // The address itself can be any: Intel's cards have their memory at the very top.
  HFB_CHECK(require(!overflows && extent <= PTRDIFF_MAX && fits(address_of(start), extent, UINTPTR_MAX),
                    "the size is too large"));

  std::optional<Allocation> allocation = session.allocations.find(start);
  // Registered memory is part of something larger, which a copy may well go on into.
  if (allocation && !contains(allocation->bytes, static_cast<const std::byte*>(start) + extent - 1)) {
    if (allocation->origin == Origin::registered) return std::optional<Allocation>();
    return fail(Errc::invalid_argument, extent, " bytes at ", hex(start), " run past the end of the ",
                allocation->bytes.size(), " at ", hex(allocation->bytes.data()));
  }
  return allocation;
}

// For a pointer that is said to be on a device and is none of ours. Programs do get the direction wrong, and do take
// memory from the driver directly, so only what cannot be used at all is refused.
Status check_not_stale(Device& device, const void* pointer) {
  if (device.knows(pointer) || !readable_from(pointer).empty()) return {};
  return fail(Errc::invalid_argument, hex(pointer), " is not device memory, or it has been freed");
}

bool is_on_device(const std::optional<Allocation>& allocation) {
  return allocation && allocation->origin == Origin::device;
}

// Fine-grained memory is left out, since the host may be reading it through the BAR.
bool is_private_to(const Device& device, const std::optional<Allocation>& allocation) {
  return is_on_device(allocation) && allocation->device == &device && allocation->flags == hipDeviceMallocDefault;
}

// HIP 5 waited in any case.
bool must_wait(Schedule schedule, bool host_can_tell) {
  host_can_tell |= release() == Release::v5;
  return schedule.waits == Waits::always || (schedule.waits == Waits::for_the_host && host_can_tell);
}

// `transfer` takes a queue, a row's number and its size. Rows with no gaps between them count as one.
Status run_rows(Stream& stream, Shape shape, bool has_gaps, bool waits, auto transfer) {
  if (!has_gaps) shape = {shape.width * shape.height};
  HFB_CHECK(stream.submit([&](Queue& queue) -> Status {
    for (std::size_t row = 0; row < shape.height; ++row) HFB_CHECK(transfer(queue, row, shape.width));
    return {};
  }));
  return waits ? stream.synchronize() : Status();
}

}  // namespace

Status copy_rows(Session& session, void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                 Shape shape, hipMemcpyKind kind, Schedule schedule) {
  if (const int number = kind; (number < 0 || number > hipMemcpyDefault) && number != hipMemcpyDeviceToDeviceNoCU) {
    return refuse(hipErrorInvalidMemcpyDirection, number, " is not a direction");
  }
  HFB_TRY(const auto stream, session.stream(schedule.stream));
  if (shape.width == 0 || shape.height == 0) return {};
  HFB_TRY(const auto target, check_rows(session, to, to_pitch, shape));
  HFB_TRY(const auto source, check_rows(session, from, from_pitch, shape));
  Device& device = stream->context().device();
  const bool both_on_device = kind == hipMemcpyDeviceToDevice;
  if (!target && (both_on_device || kind == hipMemcpyHostToDevice)) HFB_CHECK(check_not_stale(device, to));
  if (!source && (both_on_device || kind == hipMemcpyDeviceToHost)) HFB_CHECK(check_not_stale(device, from));
  // What we do not know may be device memory that the program has from the driver.
  const auto is_on_host = [&](const std::optional<Allocation>& allocation, const void* pointer) {
    return allocation ? !is_on_device(allocation) : !device.knows(pointer);
  };
  const bool waits = must_wait(schedule, !is_private_to(device, target) || !is_private_to(device, source)) ||
                     (!is_on_device(source) && is_on_host(target, to) && is_on_host(source, from)) ||
                     (!target && is_on_host(target, to));  // which the queue waits for anyway
  if (to == from && to_pitch == from_pitch) return waits ? stream->synchronize() : Status();

  const bool has_gaps = to_pitch != shape.width || from_pitch != shape.width;
  return run_rows(*stream, shape, has_gaps, waits, [&](Queue& queue, std::size_t row, std::size_t size) {
    return queue.copy({static_cast<std::byte*>(to) + row * to_pitch, size},
                      {static_cast<const std::byte*>(from) + row * from_pitch, size});
  });
}

Status fill_rows(Session& session, void* to, std::size_t pitch, Bytes pattern, Shape shape, Schedule schedule) {
  HFB_TRY(const auto stream, session.stream(schedule.stream));
  if (shape.width == 0 || shape.height == 0) return {};
  HFB_TRY(const std::optional<Allocation> allocation, check_rows(session, to, pitch, shape));
  std::byte* start = allocation ? allocation->device_address(to) : nullptr;
  if (!start) return fail(Errc::invalid_argument, hex(to), " is not memory that a device can write");
  HFB_CHECK(require(is_aligned(start, pattern.size()), "the pointer is not aligned to the value's size"));
  // AMD's runtime also waits for a fill that starts inside an allocation.
  const bool waits =
      must_wait(schedule, !is_private_to(stream->context().device(), allocation) || to != allocation->bytes.data());
  return run_rows(*stream, shape, pitch != shape.width, waits, [&](Queue& queue, std::size_t row, std::size_t size) {
    return queue.fill({start + row * pitch, size}, pattern);
  });
}

}  // namespace hfb::hip
