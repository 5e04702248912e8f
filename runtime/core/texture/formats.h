// HIP's three ways to name the format of a texel.
#pragma once

#include "hip/hip_runtime_api.h"
#include "runtime/device/textures.h"

namespace hfb::hip {

Result<TexelFormat> texel_format(const hipChannelFormatDesc& channels);
Result<TexelFormat> texel_format(hipArray_Format format, unsigned channels);

// Not for hipResViewFormatNone.
Result<TexelFormat> texel_format(hipResourceViewFormat view);

hipChannelFormatDesc as_channels(const TexelFormat& format);
hipArray_Format as_array_format(const TexelFormat& format);
hipResourceViewFormat as_view_format(const TexelFormat& format);

}  // namespace hfb::hip
