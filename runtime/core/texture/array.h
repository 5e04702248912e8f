// An array is ordinary device memory whose rows are padded as the texture units want. So a copy of one is like any
// other.
#pragma once

#include "runtime/core/command.h"
#include "runtime/core/memory.h"

// The handle's target, for programs that were built for HIP 5, whose headers let them read it.
struct hipArray {
  void* data;
  hipChannelFormatDesc desc;
  unsigned type, width, height, depth;
  hipArray_Format Format;
  unsigned NumChannels;
  bool isDrv;
  unsigned textureType;
};

namespace hfb::hip {

class Session;

// It does not change once it is made.
struct Array {
  hipArray description;  // as the program gave it
  unsigned flags;
  Texels texels;
  std::size_t row_pitch, slice_pitch;
  Allocation allocation;

  Device& device() const { return *allocation.device; }
  std::size_t row_size() const { return texels.width * texels.format.size(); }

  // Where a box lies in it. The position's x and the shape's width count bytes.
  Result<Region> region(hipPos position, Shape shape) const;
};

// Fails if the device has no texture units.
Result<Textures*> textures_of(Device& device);

// On the current device.
Result<hipArray_t> create_array(Session& session, const TexelFormat& format, hipExtent extent, unsigned flags);

// Waits for its device. The memory lives on while a texture or a surface uses it.
Status destroy_array(Session& session, hipArray_t handle);

// For the calls in which a bad array is a bad value, and not a bad handle.
Result<std::shared_ptr<Array>> array_argument(Session& session, hipArray_const_t handle);

// Like copy_in_3d(), but either end may be an array, and then the width and that end's x count texels.
Result<Copy> copy_in_3d(Session& session, const hipMemcpy3DParms* parameters);

}  // namespace hfb::hip
