#include "runtime/core/texture/texture.h"

#include <algorithm>
#include <cstring>

#include "runtime/core/errors.h"
#include "runtime/core/release.h"
#include "runtime/core/session.h"
#include "runtime/core/texture/formats.h"

namespace hfb::hip {
namespace {

// Where the device sees `size` bytes of the program's memory.
Result<std::byte*> texture_memory(Session& session, Device& device, void* start, std::size_t size) {
  // These are AMD's codes.
  const std::optional<Allocation> allocation = session.allocations.find(start);
  if (!allocation && device.knows(start)) return static_cast<std::byte*>(start);
  std::byte* seen = allocation ? allocation->device_address(start) : nullptr;
  if (!seen) return refuse(hipErrorOutOfMemory, hex(start), " is not memory that a device can read");
  if (!fits(address_of(start) - address_of(allocation->bytes.data()), size, allocation->bytes.size()) &&
      !(fits(address_of(start), size, PTRDIFF_MAX) && session.reservations.covers({seen, size}))) {
    return refuse(hipErrorOutOfMemory, "a texture of ", size, " bytes at ", hex(start), " runs past the end of the ",
                  allocation->bytes.size(), " at ", hex(allocation->bytes.data()));
  }
  return seen;
}

bool can_start_texture(const void* start) { return start && is_aligned(start, kTextureAlignment); }

std::string bad_start(const void* start) {
  return concat(hex(start), " is null or not aligned to ", kTextureAlignment, " bytes");
}

Result<Texels> linear_texels(Session& session, Device& device, const hipResourceDesc& resource) {
  const auto& [memory, channels, size] = resource.res.linear;
  HFB_TRY(const TexelFormat format, texel_format(channels));
  if (!can_start_texture(memory)) return refuse_since_7(hipErrorInvalidChannelDescriptor, bad_start(memory));
  const std::size_t most = device.info().texture_limits.buffer_bytes;
  if (size > most) return fail(Errc::invalid_argument, "a texture has at most ", most, " bytes, and not ", size);
  HFB_TRY(std::byte * start, texture_memory(session, device, memory, size));
  // A descriptor cannot be empty.
  return Texels{Geometry::buffer, format, start, std::max<std::size_t>(size / format.size(), 1)};
}

Result<Texels> pitched_texels(Session& session, Device& device, const hipResourceDesc& resource) {
  const auto& [memory, channels, width, height, pitch] = resource.res.pitch2D;
  HFB_TRY(const TexelFormat format, texel_format(channels));
  if (!can_start_texture(memory)) return fail(Errc::invalid_argument, bad_start(memory));
  const std::size_t most = device.info().texture_limits.side;
  if (width == 0 || height == 0 || width > most || height > most) {
    return fail(Errc::invalid_argument, "a texture's sides have 1 to ", most, " texels, and not ", width, " and ",
                height);
  }
  const std::size_t row_size = width * format.size();
  const std::size_t widest = device.info().texture_limits.pitch * format.size();
  if (pitch % kTextureAlignment != 0 || pitch < row_size || pitch > widest) {
    return fail(Errc::invalid_argument, "the pitch must be a multiple of ", kTextureAlignment, " bytes from ", row_size,
                " to ", widest, ", and not ", pitch);
  }
  HFB_TRY(std::byte * start, texture_memory(session, device, memory, (height - 1) * pitch + row_size));
  return Texels{Geometry::plane, format, start, width, height, 1, pitch};
}

// Another device's array serves only if its memory is mapped here, and laid out as this device would.
Result<std::shared_ptr<Array>> array_for(Session& session, Device& device, hipArray_const_t handle) {
  HFB_TRY(std::shared_ptr<Array> array, array_argument(session, handle));
  Device& owner = array->device();
  const auto layout = [](const Device& one) { return one.info().texture_limits.row_alignment_in_slice; };
  if (&owner == &device || (session.context_of(owner).peers().contains(&device) && layout(owner) == layout(device)))
    return array;
  return fail(Errc::invalid_argument, "the array belongs to device ", owner.ordinal(), ", and device ",
              device.ordinal(), " has no peer access to it or lays arrays out differently");
}

// Of a view, only the format counts.
Result<Texels> viewed_texels(const Array& array, const hipResourceViewDesc* view) {
  Texels texels = array.texels;
  if (!view || view->format == hipResViewFormatNone) return texels;
  HFB_TRY(texels.format, texel_format(view->format));
  HFB_CHECK(
      require(texels.format.size() == array.texels.format.size(), "the view's texels and the array's differ in size"));
  return texels;
}

Result<Conversion> conversion_of(const TexelFormat& format, const hipTextureDesc& reading) {
  HFB_CHECK(require(static_cast<unsigned>(reading.readMode) <= hipReadModeNormalizedFloat, "the read mode is unknown"));
  const bool gives_fractions = reading.readMode == hipReadModeNormalizedFloat && format.channel_size < 4 &&
                               format.kind != TexelFormat::Kind::floating_point;
  if (reading.sRGB != 1 || format.channels != 4) return gives_fractions ? Conversion::to_fraction : Conversion::none;
  HFB_CHECK(require(gives_fractions && format.kind == TexelFormat::Kind::unsigned_integer && format.channel_size == 1,
                    "sRGB is only for unsigned bytes that are read as floats"));
  return Conversion::from_srgb;
}

// Coordinates that count texels can neither wrap nor mirror.
Result<Sampling::Beyond> beyond_edge_of(hipTextureAddressMode mode, bool is_normalized) {
  switch (mode) {
    case hipAddressModeWrap: return is_normalized ? Sampling::Beyond::wrap : Sampling::Beyond::clamp;
    case hipAddressModeMirror: return is_normalized ? Sampling::Beyond::mirror : Sampling::Beyond::clamp;
    case hipAddressModeClamp: return Sampling::Beyond::clamp;
    case hipAddressModeBorder: return Sampling::Beyond::zero;
  }
  return fail(Errc::invalid_argument, "there is no address mode ", static_cast<int>(mode));
}

Result<Sampling> sampling_of(const Device& device, Geometry geometry, const hipTextureDesc& reading) {
  if (reading.maxAnisotropy != 0 || reading.mipmapLevelBias != 0) {
    return fail(Errc::unsupported, "there are no mipmaps, so maxAnisotropy and mipmapLevelBias must be 0");
  }
  Sampling sampling{.has_normalized_coordinates = reading.normalizedCoords != 0};
  if (geometry == Geometry::buffer) return sampling;  // it is only ever fetched from
  for (std::size_t axis = 0; axis < sampling.beyond_edge.size(); ++axis) {
    HFB_TRY(sampling.beyond_edge.at(axis),
            beyond_edge_of(reading.addressMode[axis], sampling.has_normalized_coordinates));
  }
  HFB_CHECK(require(static_cast<unsigned>(reading.filterMode) <= hipFilterModeLinear, "the filter mode is unknown"));
  sampling.interpolates = reading.filterMode == hipFilterModeLinear;
  const bool has_slices = geometry != Geometry::line && geometry != Geometry::plane;
  if (sampling.interpolates && has_slices && !device.info().texture_limits.interpolates_across_slices) {
    return fail(Errc::unsupported, "device ", device.ordinal(), " has no linear filter for 3D or layered arrays");
  }
  return sampling;
}

// Every device can read host memory, and the host can write it with no command.
Result<std::shared_ptr<TextureObject>> publish_descriptor(Session& session, Device& device,
                                                          const TextureDescriptor& descriptor,
                                                          std::shared_ptr<const Array> array,
                                                          const hipResourceDesc& resource) {
  HFB_TRY(std::unique_ptr<Memory> memory, device.allocate({MemoryKind::pinned, sizeof descriptor}));
  std::memcpy(memory->bytes().data(), &descriptor, sizeof descriptor);
  session.context_of(device).active = true;
  return std::make_shared<TextureObject>(TextureObject{device, std::move(memory), std::move(array), resource});
}

}  // namespace

Error refuse_since_7(hipError_t code, std::string_view message) {
  return refuse(is_before_7() ? hipErrorInvalidValue : code, message);
}

Result<std::shared_ptr<TextureObject>> create_texture(Session& session, Device& device, const hipResourceDesc& resource,
                                                      const hipTextureDesc& reading, const hipResourceViewDesc* view) {
  HFB_TRY(Textures * textures, textures_of(device));
  std::shared_ptr<Array> array;
  const auto find_texels = [&]() -> Result<Texels> {
    switch (resource.resType) {
      case hipResourceTypeLinear: return linear_texels(session, device, resource);
      case hipResourceTypePitch2D: return pitched_texels(session, device, resource);
      case hipResourceTypeMipmappedArray: return fail(Errc::unsupported, "there are no mipmapped arrays");
      case hipResourceTypeArray: {
        HFB_TRY(array, array_for(session, device, resource.res.array.array));
        return viewed_texels(*array, view);
      }
    }
    return fail(Errc::invalid_argument, "there is no type of resource ", static_cast<int>(resource.resType));
  };
  HFB_TRY(const Texels texels, find_texels());
  if (view && !array) return refuse_since_7(hipErrorUnknown, "only an array can have a view");
  HFB_TRY(const Sampling sampling, sampling_of(device, texels.geometry, reading));
  HFB_TRY(const Conversion conversion, conversion_of(texels.format, reading));
  HFB_TRY(const TextureDescriptor descriptor, textures->describe(texels, conversion, sampling));
  HFB_TRY(auto texture, publish_descriptor(session, device, descriptor, std::move(array), resource));
  texture->reading = reading;
  if (view) texture->view = *view;
  return texture;
}

Result<std::shared_ptr<TextureObject>> create_surface(Session& session, Device& device,
                                                      const hipResourceDesc& resource) {
  HFB_TRY(Textures * textures, textures_of(device));
  HFB_CHECK(require(resource.resType == hipResourceTypeArray, "a surface needs an array"));
  HFB_TRY(const std::shared_ptr<Array> array, array_for(session, device, resource.res.array.array));
  HFB_CHECK(require(array->flags == hipArrayDefault || (array->flags & hipArraySurfaceLoadStore),
                    "the array was made without hipArraySurfaceLoadStore"));
  HFB_TRY(const TextureDescriptor descriptor, textures->describe(array->texels, Conversion::none, std::nullopt));
  return publish_descriptor(session, device, descriptor, array, resource);
}

}  // namespace hfb::hip
