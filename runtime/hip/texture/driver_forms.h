// A texture's description as the runtime's calls spell it, and as those in the driver's style do.
#pragma once

#include "hip/hip_runtime_api.h"
#include "runtime/base/result.h"

namespace hfb::hip {

Result<hipResourceDesc> in_runtime_form(const HIP_RESOURCE_DESC& resource);
hipTextureDesc in_runtime_form(const HIP_TEXTURE_DESC& reading);
hipResourceViewDesc in_runtime_form(const HIP_RESOURCE_VIEW_DESC& view);

// For the descriptions of a texture that exists.
HIP_RESOURCE_DESC in_driver_form(const hipResourceDesc& resource);
HIP_TEXTURE_DESC in_driver_form(const hipTextureDesc& reading);
HIP_RESOURCE_VIEW_DESC in_driver_form(const hipResourceViewDesc& view);

// Three settings that the driver's calls keep as the flags HIP_TRSF_*.
struct ReadingFlags {
  hipTextureReadMode mode;
  int normalized, srgb;

  static ReadingFlags from_bits(unsigned bits);
  unsigned bits() const;
};

}  // namespace hfb::hip
