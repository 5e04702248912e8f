#include "runtime/core/copies.h"

#include "runtime/base/os/address_space.h"
#include "runtime/core/errors.h"
#include "runtime/core/release.h"

namespace hfb::hip {
namespace {

// From a region's start to the end of what lies `width` bytes into that row and slice. Absent if it overflows.
std::optional<std::size_t> offset_of_place(const Region& region, std::size_t width, std::size_t row,
                                           std::size_t slice) {
  std::size_t rows = 0, slices = 0, sum = 0;
  const bool overflows = __builtin_mul_overflow(region.row_pitch, row, &rows) ||
                         __builtin_mul_overflow(region.slice_pitch, slice, &slices) ||
                         __builtin_add_overflow(rows, slices, &sum) || __builtin_add_overflow(sum, width, &sum);
  // The address itself can be any: Intel's cards have their memory at the very top.
  if (overflows || sum > PTRDIFF_MAX || !fits(address_of(region.start), sum, UINTPTR_MAX)) return std::nullopt;
  return sum;
}

// Returns the allocation that holds the rows, if they lie in one that we know.
Result<std::optional<Allocation>> check_rows(Session& session, Region& region, Shape shape) {
  const std::byte* start = region.start;
  HFB_CHECK(require(start, "a pointer is null"));
  if (shape.width > region.row_pitch) {
    return fail(Errc::invalid_pitch, "rows of ", shape.width, " bytes have a pitch of ", region.row_pitch);
  }
  const auto end = offset_of_place(region, shape.width, shape.height - 1, shape.depth - 1);
  HFB_CHECK(require(end.has_value(), "the size is too large"));
  const std::size_t extent = *end;
  std::optional<Allocation> allocation = session.find_memory(start);
  // Registered memory is part of something larger, which a copy may well go on into.
  if (allocation && !contains(allocation->bytes, start + extent - 1) && !session.reservations.covers({start, extent})) {
    if (allocation->origin == Origin::registered) return std::optional<Allocation>();
    return fail(Errc::invalid_argument, extent, " bytes at ", hex(start), " run past the end of the ",
                allocation->bytes.size(), " at ", hex(allocation->bytes.data()));
  }
  region.was_allocated = allocation && allocation->origin != Origin::registered;
  return allocation;
}

// For a pointer that is said to be on a device and is none of ours. Programs do get the direction wrong, and do take
// memory from the driver directly, so only what cannot be used at all is refused.
Status check_not_stale(Device& device, const void* pointer) {
  if (device.knows(pointer) || !readable_from(pointer).empty()) return {};
  return fail(Errc::invalid_argument, hex(pointer), " is not device memory, or it has been freed",
              program_shares_driver ? ", or it belongs to another context than HIP's" : "");
}

bool is_on_device(const std::optional<Allocation>& allocation) {
  return allocation && allocation->origin == Origin::device;
}

// Fine-grained memory is left out, since the host may be reading it through the BAR.
bool is_private_to(const Device& device, const std::optional<Allocation>& allocation) {
  return is_on_device(allocation) && allocation->device == &device && allocation->flags == hipDeviceMallocDefault &&
         !allocation->syncs_transfers;
}

Whereabouts whereabouts_of(const std::optional<Allocation>& allocation, Device& device, const Region& region) {
  using Kind = Whereabouts::Kind;
  if (!allocation) return {device.knows(region.start) ? Kind::not_asked : Kind::unknown_to_driver};
  if (allocation->memory && allocation->origin == Origin::device)
    return {Kind::allocated_on_device, allocation->device};
  if (allocation->memory && allocation->origin == Origin::pinned) return {Kind::allocated_pinned, allocation->device};
  return {};
}

// HIP 5 waited in any case.
bool must_wait(Schedule schedule, bool host_can_tell) {
  host_can_tell |= release() == Release::v5;
  return schedule.waits == Waits::always || (schedule.waits == Waits::for_the_host && host_can_tell);
}

Status check_direction(hipMemcpyKind kind) {
  const int number = kind;
  if ((number >= 0 && number <= hipMemcpyDefault) || number == hipMemcpyDeviceToDeviceNoCU) return {};
  return refuse(hipErrorInvalidMemcpyDirection, number, " is not a direction");
}

struct Ends {
  std::optional<Allocation> target, source;
};

Result<Ends> check_ends(Session& session, Device& device, Copy& copy) {
  HFB_TRY(auto target, check_rows(session, copy.to, copy.shape));
  HFB_TRY(auto source, check_rows(session, copy.from, copy.shape));
  // An Intel card's addresses have the top bit set, and the host would fault on one.
  const auto is_meant_for_device = [&](const Region& end, hipMemcpyKind one_way) {
    return copy.kind == one_way || copy.kind == hipMemcpyDeviceToDevice || address_of(end.start) > PTRDIFF_MAX;
  };
  if (!target && is_meant_for_device(copy.to, hipMemcpyHostToDevice)) HFB_CHECK(check_not_stale(device, copy.to.start));
  if (!source && is_meant_for_device(copy.from, hipMemcpyDeviceToHost))
    HFB_CHECK(check_not_stale(device, copy.from.start));
  return Ends{std::move(target), std::move(source)};
}

// It moves the fill to where devices see its memory.
Result<Allocation> check_target_of(Session& session, Fill& fill) {
  HFB_TRY(std::optional<Allocation> allocation, check_rows(session, fill.to, fill.shape));
  std::byte* start = allocation ? allocation->device_address(fill.to.start) : nullptr;
  if (!start) return fail(Errc::invalid_argument, hex(fill.to.start), " is not memory that a device can write");
  HFB_CHECK(require(is_aligned(start, fill.value_size), "the pointer is not aligned to the value's size"));
  fill.to.start = start;
  fill.to.was_allocated = true;
  return *std::move(allocation);
}

// A recorded command has nothing to wait for, so a call that must return its result cannot be captured.
Status submit_and_wait(Session& session, Stream& stream, const auto& command, Schedule schedule, bool waits) {
  if (schedule.waits != Waits::never) HFB_CHECK(session.captures.check_blocking_transfer(stream));
  HFB_TRY(const Submitted outcome, session.submit(stream, command));
  return waits && outcome == Submitted::queued ? stream.synchronize() : Status();
}

}  // namespace

Result<Copy> checked(Session& session, Device& device, Copy copy) {
  HFB_CHECK(check_direction(copy.kind));
  if (!copy.shape.is_empty()) HFB_CHECK(check_ends(session, device, copy));
  return copy;
}

Result<Fill> checked(Session& session, Fill fill) {
  if (!fill.shape.is_empty()) HFB_CHECK(check_target_of(session, fill));
  return fill;
}

Result<std::uint32_t> check_not_freed(Session& session, const Region& region, Shape shape) {
  if (!region.was_allocated) return 0;
  Region now = region;
  HFB_TRY(const std::optional<Allocation> allocation, check_rows(session, now, shape));
  if (!allocation) return fail(Errc::invalid_argument, "the memory at ", hex(region.start), " has been freed");
  return allocation->belongs_to_graph ? 0 : allocation->id;
}

Status transfer(Session& session, Copy copy, Schedule schedule) {
  HFB_CHECK(check_direction(copy.kind));
  HFB_TRY(const auto stream, session.stream(schedule.stream));
  if (copy.shape.is_empty()) return {};
  Device& device = stream->context().device();
  HFB_TRY(const Ends ends, check_ends(session, device, copy));
  const auto& [target, source] = ends;
  const Whereabouts to = whereabouts_of(target, device, copy.to), from = whereabouts_of(source, device, copy.from);
  // What we do not know may be device memory that the program has from the driver.
  const auto is_on_host = [](const std::optional<Allocation>& allocation, Whereabouts place) {
    return allocation ? !is_on_device(allocation) : place.kind == Whereabouts::Kind::unknown_to_driver;
  };
  const bool waits = must_wait(schedule, !is_private_to(device, target) || !is_private_to(device, source)) ||
                     (!is_on_device(source) && is_on_host(target, to) && is_on_host(source, from)) ||
                     (!target && is_on_host(target, to));  // which the queue waits for anyway
  // By the time that a graph runs, the addresses may be other memory's.
  if (!stream->is_captured) std::tie(copy.to.whereabouts, copy.from.whereabouts) = std::pair(to, from);
  return submit_and_wait(session, *stream, copy, schedule, waits);
}

Status transfer(Session& session, Fill fill, Schedule schedule) {
  HFB_TRY(const auto stream, session.stream(schedule.stream));
  if (fill.shape.is_empty()) return {};
  const std::byte* named = fill.to.start;
  HFB_TRY(const std::optional<Allocation> allocation, check_target_of(session, fill));
  // AMD's runtime also waits for a fill that starts inside an allocation.
  const bool waits =
      must_wait(schedule, !is_private_to(stream->context().device(), allocation) || named != allocation->bytes.data());
  if (!stream->is_captured) fill.to.whereabouts = whereabouts_of(allocation, stream->context().device(), fill.to);
  return submit_and_wait(session, *stream, fill, schedule, waits);
}

Result<Fill> fill_of_values(Region to, Shape shape, std::uint32_t value, std::size_t value_size) {
  HFB_CHECK(require(value_size == 1 || value_size == 2 || value_size == 4, "a value has 1, 2 or 4 bytes"));
  HFB_CHECK(require(!__builtin_mul_overflow(shape.width, value_size, &shape.width), "the width is too large"));
  HFB_CHECK(require(to.row_pitch % value_size == 0, "the pitch is not a multiple of the value's size"));
  return Fill{to, shape, value, value_size};
}

Result<Region> region_at(const hipPitchedPtr& pointer, hipPos position, Shape shape) {
  HFB_CHECK(require(pointer.ptr, "a pointer is null"));
  if (pointer.xsize > pointer.pitch) {
    return fail(Errc::invalid_pitch, "rows of ", pointer.xsize, " bytes have a pitch of ", pointer.pitch);
  }
  HFB_CHECK(require(fits(position.x, shape.width, pointer.pitch), "the rows run past their pitch"));
  // The height of a slice matters only if there is a way to another.
  const bool has_slices = shape.depth > 1 || position.z > 0;
  HFB_CHECK(require(!has_slices || fits(position.y, shape.height, pointer.ysize), "the rows run past their slice"));
  Region region(pointer.ptr, pointer.pitch);
  const auto slice_pitch = offset_of_place(region, 0, has_slices ? pointer.ysize : 0, 0);
  region.slice_pitch = slice_pitch.value_or(0);
  const auto offset = offset_of_place(region, position.x, position.y, position.z);
  HFB_CHECK(require(slice_pitch && offset, "the position is too large"));
  region.start += *offset;
  return region;
}

Result<Copy> copy_in_3d(const hipMemcpy3DParms* parameters) {
  HFB_CHECK(require(parameters, "the parameters are null"));
  const Shape shape{parameters->extent.width, parameters->extent.height, parameters->extent.depth};
  HFB_TRY(const Region to, region_at(parameters->dstPtr, parameters->dstPos, shape));
  HFB_TRY(const Region from, region_at(parameters->srcPtr, parameters->srcPos, shape));
  return Copy{to, from, shape, parameters->kind};
}

}  // namespace hfb::hip
