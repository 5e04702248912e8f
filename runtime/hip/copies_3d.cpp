// The copy and fill calls that take a struct, for two or three dimensions.

#include "runtime/hip/copies_3d.h"

#include "runtime/core/copies.h"
#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

hipError_t copy_3d(const char* call, const hipMemcpy3DParms* parameters, Schedule schedule) {
  return entry(call, [&](Session& session) -> Status {
    HFB_TRY(const Copy copy, copy_in_3d(session, parameters));
    return transfer(session, copy, schedule);
  });
}

hipError_t fill_3d(const char* call, hipPitchedPtr to, int value, hipExtent extent, Schedule schedule) {
  return entry(call, [&](Session& session) -> Status {
    const Shape shape{extent.width, extent.height, extent.depth};
    if (shape.is_empty()) return {};
    HFB_TRY(const Region region, region_at(to, {}, shape));
    return transfer(session, Fill{region, shape, static_cast<std::uint32_t>(value), 1}, schedule);
  });
}

// HIP_MEMCPY3D before HIP 6, which widened its numbers.
struct Hip5Memcpy3D {
  unsigned srcXInBytes, srcY, srcZ, srcLOD;
  hipMemoryType srcMemoryType;
  const void* srcHost;
  hipDeviceptr_t srcDevice;
  hipArray_t srcArray;
  unsigned srcPitch, srcHeight, dstXInBytes, dstY, dstZ, dstLOD;
  hipMemoryType dstMemoryType;
  void* dstHost;
  hipDeviceptr_t dstDevice;
  hipArray_t dstArray;
  unsigned dstPitch, dstHeight, WidthInBytes, Height, Depth;
};

// A pitch or a height of 0 means that the rows or slices adjoin.
Result<Region> end_of_copy(Session& session, hipMemoryType type, const void* host, hipDeviceptr_t device,
                           hipArray_t handle, hipPos position, std::size_t pitch, std::size_t height, Shape shape) {
  constexpr std::array kInHip5 = {hipMemoryTypeHost, hipMemoryTypeDevice, hipMemoryTypeArray, hipMemoryTypeUnified};
  if (release() == Release::v5 && type < kInHip5.size()) type = kInHip5.at(type);
  if (type == hipMemoryTypeArray) {
    HFB_TRY(const auto array, array_argument(session, handle));
    return array->region(position, shape);
  }
  HFB_CHECK(require(type == hipMemoryTypeHost || type == hipMemoryTypeDevice || type == hipMemoryTypeUnified,
                    "the memory's type must be host, device, array or unified"));
  void* start = type == hipMemoryTypeHost ? const_cast<void*>(host) : device;
  // Unlike in hipMemcpy3D, the first byte may lie anywhere in its row.
  HFB_TRY(Region region,
          region_at({start, pitch ? pitch : position.x + shape.width, 0, height ? height : position.y + shape.height},
                    {0, position.y, position.z}, shape));
  HFB_CHECK(require(fits(address_of(region.start), position.x, UINTPTR_MAX), "the position is too large"));
  region.start += position.x;
  return region;
}

Result<Copy> copy_described_by(Session& session, const auto& how) {
  const Shape shape{how.WidthInBytes, how.Height, how.Depth};
  if (shape.is_empty()) return Copy{nullptr, nullptr, shape, hipMemcpyDefault};
  HFB_TRY(const Region to, end_of_copy(session, how.dstMemoryType, how.dstHost, how.dstDevice, how.dstArray,
                                       {how.dstXInBytes, how.dstY, how.dstZ}, how.dstPitch, how.dstHeight, shape));
  HFB_TRY(const Region from, end_of_copy(session, how.srcMemoryType, how.srcHost, how.srcDevice, how.srcArray,
                                         {how.srcXInBytes, how.srcY, how.srcZ}, how.srcPitch, how.srcHeight, shape));
  return Copy{to, from, shape, hipMemcpyDefault};
}

Status copy_as_driver(Session& session, const Result<Copy>& copy, Schedule schedule) {
  HFB_CHECK(copy);
  return transfer(session, *copy, schedule);
}

hipError_t driver_copy(const char* call, const HIP_MEMCPY3D* how, Schedule schedule) {
  return entry(
      call, [&](Session& session) { return copy_as_driver(session, copy_in_drivers_terms(session, how), schedule); });
}

hipError_t driver_copy(const char* call, const hip_Memcpy2D* how, Schedule schedule) {
  return entry(call, [&](Session& session) -> Status {
    HFB_CHECK(require(how, "the parameters are null"));
    const HIP_MEMCPY3D one_slice{.srcXInBytes = how->srcXInBytes,
                                 .srcY = how->srcY,
                                 .srcMemoryType = how->srcMemoryType,
                                 .srcHost = how->srcHost,
                                 .srcDevice = how->srcDevice,
                                 .srcArray = how->srcArray,
                                 .srcPitch = how->srcPitch,
                                 .dstXInBytes = how->dstXInBytes,
                                 .dstY = how->dstY,
                                 .dstMemoryType = how->dstMemoryType,
                                 .dstHost = how->dstHost,
                                 .dstDevice = how->dstDevice,
                                 .dstArray = how->dstArray,
                                 .dstPitch = how->dstPitch,
                                 .WidthInBytes = how->WidthInBytes,
                                 .Height = how->Height,
                                 .Depth = 1};
    return copy_as_driver(session, copy_described_by(session, one_slice), schedule);
  });
}

}  // namespace

Result<Copy> hfb::hip::copy_in_drivers_terms(Session& session, const HIP_MEMCPY3D* how) {
  HFB_CHECK(require(how, "the parameters are null"));
  if (release() != Release::v5) return copy_described_by(session, *how);
  return copy_described_by(session, *reinterpret_cast<const Hip5Memcpy3D*>(how));
}

hipError_t hipMemcpy3D(const hipMemcpy3DParms* parameters) { return copy_3d(__func__, parameters, blocking()); }

HFB_EXPORT hipError_t hipMemcpy3D_spt(const hipMemcpy3DParms* parameters) {
  return copy_3d(__func__, parameters, blocking(hipStreamPerThread));
}

hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms* parameters, hipStream_t stream) {
  return copy_3d(__func__, parameters, queued(stream));
}

hipError_t hipMemset3D(hipPitchedPtr to, int value, hipExtent extent) {
  return fill_3d(__func__, to, value, extent, blocking());
}

HFB_EXPORT hipError_t hipMemset3D_spt(hipPitchedPtr to, int value, hipExtent extent) {
  return fill_3d(__func__, to, value, extent, blocking(hipStreamPerThread));
}

hipError_t hipMemset3DAsync(hipPitchedPtr to, int value, hipExtent extent, hipStream_t stream) {
  return fill_3d(__func__, to, value, extent, queued(stream));
}

hipError_t hipMemcpyParam2D(const hip_Memcpy2D* how) { return driver_copy(__func__, how, blocking()); }
hipError_t hipDrvMemcpy2DUnaligned(const hip_Memcpy2D* how) { return driver_copy(__func__, how, blocking()); }
hipError_t hipDrvMemcpy3D(const HIP_MEMCPY3D* how) { return driver_copy(__func__, how, blocking()); }

hipError_t hipMemcpyParam2DAsync(const hip_Memcpy2D* how, hipStream_t stream) {
  return driver_copy(__func__, how, queued(stream));
}

hipError_t hipDrvMemcpy3DAsync(const HIP_MEMCPY3D* how, hipStream_t stream) {
  return driver_copy(__func__, how, queued(stream));
}
