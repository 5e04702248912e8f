// The copy and fill calls.

#include "runtime/core/copies.h"
#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

hipError_t copy_1d(const char* call, void* to, const void* from, size_t size, hipMemcpyKind kind, Schedule schedule) {
  return entry(call, [&](Session& session) { return copy_bytes(session, to, from, size, kind, schedule); });
}

hipError_t copy_2d(const char* call, void* to, size_t to_pitch, const void* from, size_t from_pitch, Shape shape,
                   hipMemcpyKind kind, Schedule schedule) {
  return entry(call, [&](Session& session) {
    return transfer(session, Copy{{to, to_pitch}, {from, from_pitch}, shape, kind}, schedule);
  });
}

// The width counts values.
hipError_t fill_2d(const char* call, void* to, size_t pitch, auto value, Shape shape, Schedule schedule) {
  return entry(call, [&](Session& session) -> Status {
    HFB_TRY(const Fill fill, fill_of_values({to, pitch}, shape, static_cast<std::uint32_t>(value), sizeof value));
    return transfer(session, fill, schedule);
  });
}

hipError_t fill_1d(const char* call, void* to, auto value, size_t count, Schedule schedule) {
  return fill_2d(call, to, count * sizeof value, value, {count}, schedule);
}

}  // namespace

hipError_t hipMemcpy(void* to, const void* from, size_t size, hipMemcpyKind kind) {
  return copy_1d(__func__, to, from, size, kind, blocking());
}

HFB_EXPORT hipError_t hipMemcpy_spt(void* to, const void* from, size_t size, hipMemcpyKind kind) {
  return copy_1d(__func__, to, from, size, kind, blocking(hipStreamPerThread));
}

hipError_t hipMemcpyAsync(void* to, const void* from, size_t size, hipMemcpyKind kind, hipStream_t stream) {
  return copy_1d(__func__, to, from, size, kind, queued(stream));
}

hipError_t hipMemcpyWithStream(void* to, const void* from, size_t size, hipMemcpyKind kind, hipStream_t stream) {
  return copy_1d(__func__, to, from, size, kind, blocking(stream));
}

hipError_t hipMemcpyHtoD(hipDeviceptr_t to, const void* from, size_t size) {
  return copy_1d(__func__, to, from, size, hipMemcpyHostToDevice, blocking());
}

hipError_t hipMemcpyDtoH(void* to, hipDeviceptr_t from, size_t size) {
  return copy_1d(__func__, to, from, size, hipMemcpyDeviceToHost, blocking());
}

hipError_t hipMemcpyDtoD(hipDeviceptr_t to, hipDeviceptr_t from, size_t size) {
  return copy_1d(__func__, to, from, size, hipMemcpyDeviceToDevice, blocking());
}

hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, const void* from, size_t size, hipStream_t stream) {
  return copy_1d(__func__, to, from, size, hipMemcpyHostToDevice, queued(stream));
}

hipError_t hipMemcpyDtoHAsync(void* to, hipDeviceptr_t from, size_t size, hipStream_t stream) {
  return copy_1d(__func__, to, from, size, hipMemcpyDeviceToHost, queued(stream));
}

hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t size, hipStream_t stream) {
  return copy_1d(__func__, to, from, size, hipMemcpyDeviceToDevice, queued(stream));
}

// It is ordered with the work of both devices, as well as with the current one's.
hipError_t hipMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t size) {
  return entry(__func__, [&](Session& session) -> Status {
    for (const int device : {to_device, from_device}) {
      HFB_TRY(Context * context, session.context(device));
      if (context == &session.current() && to_device == from_device) continue;
      HFB_CHECK(session.captures.check_may_wait_for(*context));
      HFB_CHECK(context->synchronize());
    }
    return copy_bytes(session, to, from, size, hipMemcpyDeviceToDevice, blocking());
  });
}

hipError_t hipMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t size,
                              hipStream_t stream) {
  return entry(__func__, [&](Session& session) -> Status {
    for (const int device : {to_device, from_device}) HFB_CHECK(session.context(device));
    return copy_bytes(session, to, from, size, hipMemcpyDeviceToDevice, queued(stream));
  });
}

// Only one attribute is more than a hint: a source that is valid only during the call makes the whole batch wait.
hipError_t hipMemcpyBatchAsync(void** to, void** from, size_t* sizes, size_t count, hipMemcpyAttributes* attributes,
                               size_t*, size_t attribute_count, size_t* failed_copy, hipStream_t stream) {
  return entry(__func__, [&](Session& session) -> Status {
    if (failed_copy) *failed_copy = SIZE_MAX;
    HFB_CHECK(
        require(to && from && sizes && count > 0 && (attributes || attribute_count == 0), "a list is null or empty"));
    const bool waits = std::ranges::count(std::span(attributes, attribute_count), hipMemcpySrcAccessOrderDuringApiCall,
                                          &hipMemcpyAttributes::srcAccessOrder) > 0;
    for (size_t i = 0; i < count; ++i) {
      const Status copied = copy_bytes(session, to[i], from[i], sizes[i], hipMemcpyDefault,
                                       {stream, waits ? Waits::always : Waits::never});
      if (!copied && failed_copy) *failed_copy = i;
      HFB_CHECK(copied);
    }
    return {};
  });
}

hipError_t hipMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                       hipMemcpyKind kind) {
  return copy_2d(__func__, to, to_pitch, from, from_pitch, {width, height}, kind, blocking());
}

HFB_EXPORT hipError_t hipMemcpy2D_spt(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                                      size_t height, hipMemcpyKind kind) {
  return copy_2d(__func__, to, to_pitch, from, from_pitch, {width, height}, kind, blocking(hipStreamPerThread));
}

hipError_t hipMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                            hipMemcpyKind kind, hipStream_t stream) {
  return copy_2d(__func__, to, to_pitch, from, from_pitch, {width, height}, kind, queued(stream));
}

hipError_t hipMemset(void* to, int value, size_t size) {
  return fill_1d(__func__, to, static_cast<std::byte>(value), size, blocking());
}

HFB_EXPORT hipError_t hipMemset_spt(void* to, int value, size_t size) {
  return fill_1d(__func__, to, static_cast<std::byte>(value), size, blocking(hipStreamPerThread));
}

hipError_t hipMemsetAsync(void* to, int value, size_t size, hipStream_t stream) {
  return fill_1d(__func__, to, static_cast<std::byte>(value), size, queued(stream));
}

hipError_t hipMemsetD8(hipDeviceptr_t to, unsigned char value, size_t count) {
  return fill_1d(__func__, to, value, count, blocking());
}

hipError_t hipMemsetD16(hipDeviceptr_t to, unsigned short value, size_t count) {
  return fill_1d(__func__, to, value, count, blocking());
}

hipError_t hipMemsetD32(hipDeviceptr_t to, int value, size_t count) {
  return fill_1d(__func__, to, value, count, blocking());
}

hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count, hipStream_t stream) {
  return fill_1d(__func__, to, value, count, queued(stream));
}

hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count, hipStream_t stream) {
  return fill_1d(__func__, to, value, count, queued(stream));
}

hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream) {
  return fill_1d(__func__, to, value, count, queued(stream));
}

hipError_t hipMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill_2d(__func__, to, pitch, static_cast<std::byte>(value), {width, height}, blocking());
}

HFB_EXPORT hipError_t hipMemset2D_spt(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill_2d(__func__, to, pitch, static_cast<std::byte>(value), {width, height}, blocking(hipStreamPerThread));
}

hipError_t hipMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, hipStream_t stream) {
  return fill_2d(__func__, to, pitch, static_cast<std::byte>(value), {width, height}, queued(stream));
}

hipError_t hipMemsetD2D8(hipDeviceptr_t to, size_t pitch, unsigned char value, size_t width, size_t height) {
  return fill_2d(__func__, to, pitch, value, {width, height}, blocking());
}

hipError_t hipMemsetD2D16(hipDeviceptr_t to, size_t pitch, unsigned short value, size_t width, size_t height) {
  return fill_2d(__func__, to, pitch, value, {width, height}, blocking());
}

hipError_t hipMemsetD2D32(hipDeviceptr_t to, size_t pitch, unsigned value, size_t width, size_t height) {
  return fill_2d(__func__, to, pitch, value, {width, height}, blocking());
}

hipError_t hipMemsetD2D8Async(hipDeviceptr_t to, size_t pitch, unsigned char value, size_t width, size_t height,
                              hipStream_t stream) {
  return fill_2d(__func__, to, pitch, value, {width, height}, queued(stream));
}

hipError_t hipMemsetD2D16Async(hipDeviceptr_t to, size_t pitch, unsigned short value, size_t width, size_t height,
                               hipStream_t stream) {
  return fill_2d(__func__, to, pitch, value, {width, height}, queued(stream));
}

hipError_t hipMemsetD2D32Async(hipDeviceptr_t to, size_t pitch, unsigned value, size_t width, size_t height,
                               hipStream_t stream) {
  return fill_2d(__func__, to, pitch, value, {width, height}, queued(stream));
}
