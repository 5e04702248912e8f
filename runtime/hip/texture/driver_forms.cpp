#include "runtime/hip/texture/driver_forms.h"

#include <algorithm>

#include "runtime/core/texture/formats.h"

namespace hfb::hip {
namespace {

// The enumerations of the two forms have the same numbers.
template <class To>
To with_shared_settings(const auto& from) {
  To to{};
  for (std::size_t axis = 0; axis < std::size(to.addressMode); ++axis) {
    to.addressMode[axis] = static_cast<std::remove_extent_t<decltype(to.addressMode)>>(from.addressMode[axis]);
  }
  to.filterMode = static_cast<decltype(to.filterMode)>(from.filterMode);
  to.mipmapFilterMode = static_cast<decltype(to.filterMode)>(from.mipmapFilterMode);
  std::ranges::copy(from.borderColor, to.borderColor);
  to.maxAnisotropy = from.maxAnisotropy;
  to.mipmapLevelBias = from.mipmapLevelBias;
  to.minMipmapLevelClamp = from.minMipmapLevelClamp;
  to.maxMipmapLevelClamp = from.maxMipmapLevelClamp;
  return to;
}

template <class To>
To same_view(const auto& from) {
  return {static_cast<decltype(To::format)>(from.format),
          from.width,
          from.height,
          from.depth,
          from.firstMipmapLevel,
          from.lastMipmapLevel,
          from.firstLayer,
          from.lastLayer};
}

}  // namespace

Result<hipResourceDesc> in_runtime_form(const HIP_RESOURCE_DESC& resource) {
  hipResourceDesc out{.resType = static_cast<hipResourceType>(resource.resType)};
  if (resource.resType == HIP_RESOURCE_TYPE_LINEAR) {
    const auto& linear = resource.res.linear;
    HFB_TRY(const TexelFormat format, texel_format(linear.format, linear.numChannels));
    out.res.linear = {linear.devPtr, as_channels(format), linear.sizeInBytes};
  } else if (resource.resType == HIP_RESOURCE_TYPE_PITCH2D) {
    const auto& plane = resource.res.pitch2D;
    HFB_TRY(const TexelFormat format, texel_format(plane.format, plane.numChannels));
    out.res.pitch2D = {plane.devPtr, as_channels(format), plane.width, plane.height, plane.pitchInBytes};
  } else {
    out.res.array = {resource.res.array.hArray};
  }
  return out;
}

HIP_RESOURCE_DESC in_driver_form(const hipResourceDesc& resource) {
  HIP_RESOURCE_DESC out{.resType = static_cast<HIPresourcetype>(resource.resType), .res = {.reserved = {}}};
  if (resource.resType == hipResourceTypeLinear) {
    const auto& linear = resource.res.linear;
    const TexelFormat format = *texel_format(linear.desc);
    out.res.linear = {linear.devPtr, as_array_format(format), format.channels, linear.sizeInBytes};
  } else if (resource.resType == hipResourceTypePitch2D) {
    const auto& plane = resource.res.pitch2D;
    const TexelFormat format = *texel_format(plane.desc);
    out.res.pitch2D = {plane.devPtr, as_array_format(format), format.channels, plane.width,
                       plane.height, plane.pitchInBytes};
  } else {
    out.res.array = {resource.res.array.array};
  }
  return out;
}

hipTextureDesc in_runtime_form(const HIP_TEXTURE_DESC& reading) {
  auto out = with_shared_settings<hipTextureDesc>(reading);
  const ReadingFlags flags = ReadingFlags::from_bits(reading.flags);
  out.readMode = flags.mode;
  out.normalizedCoords = flags.normalized;
  out.sRGB = flags.srgb;
  return out;
}

HIP_TEXTURE_DESC in_driver_form(const hipTextureDesc& reading) {
  auto out = with_shared_settings<HIP_TEXTURE_DESC>(reading);
  out.flags = ReadingFlags{reading.readMode, reading.normalizedCoords, reading.sRGB}.bits();
  return out;
}

hipResourceViewDesc in_runtime_form(const HIP_RESOURCE_VIEW_DESC& view) { return same_view<hipResourceViewDesc>(view); }
HIP_RESOURCE_VIEW_DESC in_driver_form(const hipResourceViewDesc& view) {
  return same_view<HIP_RESOURCE_VIEW_DESC>(view);
}

ReadingFlags ReadingFlags::from_bits(unsigned bits) {
  return {bits & HIP_TRSF_READ_AS_INTEGER ? hipReadModeElementType : hipReadModeNormalizedFloat,
          (bits & HIP_TRSF_NORMALIZED_COORDINATES) != 0, (bits & HIP_TRSF_SRGB) != 0};
}

unsigned ReadingFlags::bits() const {
  return (mode == hipReadModeElementType ? HIP_TRSF_READ_AS_INTEGER : 0U) |
         (normalized ? HIP_TRSF_NORMALIZED_COORDINATES : 0U) | (srgb ? HIP_TRSF_SRGB : 0U);
}

}  // namespace hfb::hip
