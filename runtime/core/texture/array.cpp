#include "runtime/core/texture/array.h"

#include <algorithm>

#include "runtime/core/copies.h"
#include "runtime/core/errors.h"
#include "runtime/core/texture/formats.h"

namespace hfb::hip {
namespace {

Status check_array_flags(hipExtent extent, unsigned flags) {
  HFB_CHECK(require(!(flags & hipArrayCubemap), "there are no cube maps"));
  HFB_CHECK(require(!(flags & ~unsigned{hipArrayLayered | hipArraySurfaceLoadStore | hipArrayTextureGather}),
                    "unknown flags"));
  return require(!(flags & hipArrayTextureGather) || (extent.height > 0 && extent.depth == 0),
                 "an array for gathering has two dimensions");
}

Result<Geometry> geometry_of(hipExtent extent, unsigned flags) {
  HFB_CHECK(require(extent.width > 0, "the width is 0"));
  if (flags & hipArrayLayered) {
    HFB_CHECK(require(extent.depth > 0, "a layered array's depth counts its layers, and it is 0"));
    return extent.height > 0 ? Geometry::layered_plane : Geometry::layered_line;
  }
  if (extent.depth == 0) return extent.height > 0 ? Geometry::plane : Geometry::line;
  HFB_CHECK(require(extent.height > 0, "an array that has a depth needs a height, unless it is layered"));
  return Geometry::volume;
}

// In an array, the position counts texels.
Result<Region> end_in_3d(const Array* array, const hipPitchedPtr& pointer, hipPos position, Shape shape) {
  if (!array) return region_at(pointer, position, shape);
  HFB_CHECK(require(!pointer.ptr, "one end of the copy is both an array and a pointer"));
  HFB_CHECK(require(!__builtin_mul_overflow(position.x, array->texels.format.size(), &position.x),
                    "the position is too large"));
  return array->region(position, shape);
}

}  // namespace

Result<Region> Array::region(hipPos position, Shape shape) const {
  // Programs name the layers of a line either as slices or as rows.
  const bool layers_are_rows = texels.geometry == Geometry::layered_line && position.z == 0 && shape.depth <= 1;
  const std::size_t rows = layers_are_rows ? texels.slices : texels.height;
  if (!fits(position.x, shape.width, row_size()) || !fits(position.y, shape.height, rows) ||
      !fits(position.z, shape.depth, texels.slices)) {
    return fail(Errc::invalid_argument, shape.width, " bytes by ", shape.height, " by ", shape.depth, " at (",
                position.x, ", ", position.y, ", ", position.z, ") do not fit an array of ", row_size(), " bytes by ",
                texels.height, " by ", texels.slices);
  }
  const std::size_t pitch = layers_are_rows ? slice_pitch : row_pitch;
  return Region(texels.start + position.x + position.y * pitch + position.z * slice_pitch, pitch, slice_pitch);
}

Result<Textures*> textures_of(Device& device) {
  if (Textures* textures = device.textures()) return textures;
  return fail(Errc::unsupported, "device ", device.ordinal(), " (", device.info().name,
              ") has no arrays, textures or surfaces. hipDeviceAttributeImageSupport tells which devices do.");
}

Result<hipArray_t> create_array(Session& session, const TexelFormat& format, hipExtent extent, unsigned flags) {
  HFB_CHECK(session.captures.check_unsafe_call());
  HFB_CHECK(check_array_flags(extent, flags));
  Context& context = session.current();
  HFB_CHECK(textures_of(context.device()));
  HFB_TRY(const Geometry geometry, geometry_of(extent, flags));
  const TextureLimits& limits = context.device().info().texture_limits;
  if (extent.width > limits.side || extent.height > limits.side || extent.depth > limits.slices) {
    return fail(Errc::invalid_argument, "an array has at most ", limits.side, " by ", limits.side, " by ",
                limits.slices, " texels");
  }

  const auto array = std::make_shared<Array>();
  array->flags = flags;
  Texels& texels = array->texels;
  texels = {geometry,
            format,
            nullptr,
            extent.width,
            std::max<std::size_t>(extent.height, 1),
            std::max<std::size_t>(extent.depth, 1)};
  array->row_pitch = align_up(array->row_size(), extent.depth > 0 ? limits.row_alignment_in_slice : kTextureAlignment);
  array->slice_pitch = align_up(array->row_size(), kTextureAlignment) * texels.height;
  HFB_TRY(void* start, session.allocate(context, {MemoryKind::device, array->slice_pitch * texels.slices}, 0));
  HFB_TRY(array->allocation, session.allocations.find_freeable(start));
  texels.start = static_cast<std::byte*>(start);
  array->description = {.data = start,
                        .desc = as_channels(format),
                        .width = static_cast<unsigned>(extent.width),
                        .height = static_cast<unsigned>(extent.height),
                        .depth = static_cast<unsigned>(extent.depth),
                        .Format = as_array_format(format),
                        .NumChannels = format.channels};
  session.textures.arrays.add_as(&array->description, array);
  return &array->description;
}

Status destroy_array(Session& session, hipArray_t handle) {
  HFB_CHECK(session.captures.check_unsafe_call());
  HFB_CHECK(require(handle, "the array is null"));
  const Result<std::shared_ptr<Array>> array = session.textures.arrays.find(handle);
  if (!array) return refuse(hipErrorContextIsDestroyed, array.error().message);
  HFB_CHECK(session.release((*array)->allocation));
  HFB_CHECK(session.textures.arrays.remove(handle));
  return {};
}

Result<std::shared_ptr<Array>> array_argument(Session& session, hipArray_const_t handle) {
  Result<std::shared_ptr<Array>> array = session.textures.arrays.find(handle);
  if (!array) return fail(Errc::invalid_argument, array.error().message);
  return array;
}

Result<Copy> copy_in_3d(Session& session, const hipMemcpy3DParms* parameters) {
  if (!parameters || (!parameters->dstArray && !parameters->srcArray)) return copy_in_3d(parameters);
  const hipMemcpy3DParms& how = *parameters;
  HFB_TRY(const auto target, how.dstArray ? array_argument(session, how.dstArray) : nullptr);
  HFB_TRY(const auto source, how.srcArray ? array_argument(session, how.srcArray) : nullptr);
  Shape shape{0, how.extent.height, how.extent.depth};
  const std::size_t texel_size = (target ? target : source)->texels.format.size();
  HFB_CHECK(require(!source || source->texels.format.size() == texel_size, "the two arrays' texels differ in size"));
  HFB_CHECK(require(!__builtin_mul_overflow(how.extent.width, texel_size, &shape.width), "the width is too large"));
  HFB_TRY(const Region to, end_in_3d(target.get(), how.dstPtr, how.dstPos, shape));
  HFB_TRY(const Region from, end_in_3d(source.get(), how.srcPtr, how.srcPos, shape));
  return Copy{to, from, shape, how.kind};
}

}  // namespace hfb::hip
