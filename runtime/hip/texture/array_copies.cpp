// The copy calls that name an array as an argument. Those that take a struct are in copies_3d.cpp.

#include <algorithm>
#include <vector>

#include "runtime/core/copies.h"
#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

enum class Way { into_array, out_of_array };

struct ArrayPlace {
  hipArray_const_t array;
  size_t x, y = 0;
};

Copy copy_with_array(Way way, const Region& in_array, const Region& other, Shape shape, hipMemcpyKind kind) {
  return way == Way::into_array ? Copy{in_array, other, shape, kind} : Copy{other, in_array, shape, kind};
}

hipError_t copy_rectangle(const char* call, Way way, ArrayPlace place, const Region& other, Shape shape,
                          hipMemcpyKind kind, Schedule schedule) {
  return entry(call, [&](Session& session) -> Status {
    HFB_TRY(const auto array, session.textures.arrays.find(place.array));
    HFB_TRY(const Region in_array, array->region({place.x, place.y, 0}, shape));
    return transfer(session, copy_with_array(way, in_array, other, shape, kind), schedule);
  });
}

// Within the first row.
hipError_t copy_in_row(const char* call, Way way, ArrayPlace place, const void* other, size_t size, hipMemcpyKind kind,
                       Schedule schedule) {
  return entry(call, [&](Session& session) -> Status {
    HFB_TRY(const auto array, array_argument(session, place.array));
    HFB_TRY(const Region in_array, array->region({place.x, 0, 0}, {size}));
    return transfer(session, copy_with_array(way, in_array, {other, size}, {size}, kind), schedule);
  });
}

// The bytes run on from the end of one row to the start of the next: the rest of a row, whole rows, and a part of one
// more. All are checked before any is copied.
hipError_t copy_across_rows(const char* call, Way way, ArrayPlace place, const void* other, size_t size,
                            hipMemcpyKind kind, hipStream_t stream = nullptr) {
  return entry(call, [&](Session& session) -> Status {
    HFB_TRY(const auto array, array_argument(session, place.array));
    HFB_CHECK(require(other || size == 0, "a pointer is null"));
    const size_t row_size = array->row_size();
    HFB_CHECK(require(place.x < row_size, "the position lies beyond the array's width"));
    std::vector<Copy> parts;
    for (size_t done = 0; done < size;) {
      const size_t left = size - done;
      const Shape shape = place.x == 0 && left >= row_size ? Shape{row_size, left / row_size}
                                                           : Shape{std::min(left, row_size - place.x)};
      HFB_TRY(const Region in_array, array->region({place.x, place.y, 0}, shape));
      const Region packed(static_cast<const std::byte*>(other) + done, shape.width);
      HFB_TRY(const Copy part, checked(session, array->device(), copy_with_array(way, in_array, packed, shape, kind)));
      parts.push_back(part);
      done += shape.width * shape.height;
      place = {place.array, 0, place.y + shape.height};
    }
    for (const Copy& part : parts) HFB_CHECK(transfer(session, part, blocking(stream)));
    return {};
  });
}

Status copy_between_arrays(Session& session, const Array& to, hipPos to_position, const Array& from,
                           hipPos from_position, Shape shape, hipMemcpyKind kind) {
  HFB_TRY(const Region target, to.region(to_position, shape));
  HFB_TRY(const Region source, from.region(from_position, shape));
  return transfer(session, Copy{target, source, shape, kind}, blocking());
}

}  // namespace

hipError_t hipMemcpy2DToArray(hipArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                              size_t height, hipMemcpyKind kind) {
  return copy_rectangle(__func__, Way::into_array, {to, x, y}, {from, pitch}, {width, height}, kind, blocking());
}

HFB_EXPORT hipError_t hipMemcpy2DToArray_spt(hipArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                             size_t width, size_t height, hipMemcpyKind kind) {
  return copy_rectangle(__func__, Way::into_array, {to, x, y}, {from, pitch}, {width, height}, kind,
                        blocking(hipStreamPerThread));
}

hipError_t hipMemcpy2DToArrayAsync(hipArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                   size_t height, hipMemcpyKind kind, hipStream_t stream) {
  return copy_rectangle(__func__, Way::into_array, {to, x, y}, {from, pitch}, {width, height}, kind, queued(stream));
}

hipError_t hipMemcpy2DFromArray(void* to, size_t pitch, hipArray_const_t from, size_t x, size_t y, size_t width,
                                size_t height, hipMemcpyKind kind) {
  return copy_rectangle(__func__, Way::out_of_array, {from, x, y}, {to, pitch}, {width, height}, kind, blocking());
}

HFB_EXPORT hipError_t hipMemcpy2DFromArray_spt(void* to, size_t pitch, hipArray_const_t from, size_t x, size_t y,
                                               size_t width, size_t height, hipMemcpyKind kind) {
  return copy_rectangle(__func__, Way::out_of_array, {from, x, y}, {to, pitch}, {width, height}, kind,
                        blocking(hipStreamPerThread));
}

hipError_t hipMemcpy2DFromArrayAsync(void* to, size_t pitch, hipArray_const_t from, size_t x, size_t y, size_t width,
                                     size_t height, hipMemcpyKind kind, hipStream_t stream) {
  return copy_rectangle(__func__, Way::out_of_array, {from, x, y}, {to, pitch}, {width, height}, kind, queued(stream));
}

hipError_t hipMemcpy2DArrayToArray(hipArray_t to, size_t to_x, size_t to_y, hipArray_const_t from, size_t from_x,
                                   size_t from_y, size_t width, size_t height, hipMemcpyKind kind) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto target, session.textures.arrays.find(to));
    HFB_TRY(const auto source, session.textures.arrays.find(from));
    return copy_between_arrays(session, *target, {to_x, to_y, 0}, *source, {from_x, from_y, 0}, {width, height}, kind);
  });
}

hipError_t hipMemcpyToArray(hipArray_t to, size_t x, size_t y, const void* from, size_t size, hipMemcpyKind kind) {
  return copy_across_rows(__func__, Way::into_array, {to, x, y}, from, size, kind);
}

hipError_t hipMemcpyFromArray(void* to, hipArray_const_t from, size_t x, size_t y, size_t size, hipMemcpyKind kind) {
  return copy_across_rows(__func__, Way::out_of_array, {from, x, y}, to, size, kind);
}

HFB_EXPORT hipError_t hipMemcpyFromArray_spt(void* to, hipArray_const_t from, size_t x, size_t y, size_t size,
                                             hipMemcpyKind kind) {
  return copy_across_rows(__func__, Way::out_of_array, {from, x, y}, to, size, kind, hipStreamPerThread);
}

hipError_t hipMemcpyHtoA(hipArray_t to, size_t offset, const void* from, size_t size) {
  return copy_in_row(__func__, Way::into_array, {to, offset}, from, size, hipMemcpyHostToDevice, blocking());
}

hipError_t hipMemcpyHtoAAsync(hipArray_t to, size_t offset, const void* from, size_t size, hipStream_t stream) {
  return copy_in_row(__func__, Way::into_array, {to, offset}, from, size, hipMemcpyHostToDevice, queued(stream));
}

hipError_t hipMemcpyDtoA(hipArray_t to, size_t offset, hipDeviceptr_t from, size_t size) {
  return copy_in_row(__func__, Way::into_array, {to, offset}, from, size, hipMemcpyDeviceToDevice, blocking());
}

hipError_t hipMemcpyAtoH(void* to, hipArray_t from, size_t offset, size_t size) {
  return copy_in_row(__func__, Way::out_of_array, {from, offset}, to, size, hipMemcpyDeviceToHost, blocking());
}

hipError_t hipMemcpyAtoHAsync(void* to, hipArray_t from, size_t offset, size_t size, hipStream_t stream) {
  return copy_in_row(__func__, Way::out_of_array, {from, offset}, to, size, hipMemcpyDeviceToHost, queued(stream));
}

hipError_t hipMemcpyAtoD(hipDeviceptr_t to, hipArray_t from, size_t offset, size_t size) {
  return copy_in_row(__func__, Way::out_of_array, {from, offset}, to, size, hipMemcpyDeviceToDevice, blocking());
}

hipError_t hipMemcpyAtoA(hipArray_t to, size_t to_offset, hipArray_t from, size_t from_offset, size_t size) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto target, array_argument(session, to));
    HFB_TRY(const auto source, array_argument(session, from));
    return copy_between_arrays(session, *target, {to_offset, 0, 0}, *source, {from_offset, 0, 0}, {size},
                               hipMemcpyDeviceToDevice);
  });
}
