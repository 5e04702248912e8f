// Binding texture references. A reference is a device variable that holds a texture object, so binding makes an object
// and writes the host's twin of the variable to the device.

#include <algorithm>

#include "runtime/core/texture/formats.h"
#include "runtime/hip/symbols.h"
#include "runtime/hip/texture/reference_entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

// What hipBindTexture is given if the program names no size.
constexpr size_t kWholeAllocation = UINT32_MAX;

hipTextureDesc reading_of(const textureReference& reference) {
  hipTextureDesc reading{.filterMode = reference.filterMode,
                         .readMode = reference.readMode,
                         .sRGB = reference.sRGB,
                         .normalizedCoords = reference.normalized,
                         .maxAnisotropy = reference.maxAnisotropy,
                         .mipmapLevelBias = reference.mipmapLevelBias};
  std::ranges::copy(reference.addressMode, reading.addressMode);
  return reading;
}

struct BindRequest {
  hipResourceDesc resource;
  size_t offset = 0;
  std::optional<hipResourceViewDesc> view;
};

// If it fails, the reference stays as it was.
Status bind_reference(Session& session, const textureReference* reference, const BindRequest& request) {
  Device& current = session.current().device();
  std::shared_ptr<TextureBinding> binding = session.textures.find_binding(reference, current);
  std::byte* variable = binding ? binding->variable : nullptr;
  if (!variable) {
    HFB_TRY(variable, symbol_address(session, reference, 0, sizeof *reference));
    binding = session.textures.add_binding(reference, current);
  }
  Device& device = binding->device;
  HFB_TRY(auto texture, create_texture(session, device, request.resource, reading_of(*reference),
                                       request.view ? &*request.view : nullptr));
  textureReference bound = *reference;
  bound.textureObject = texture->handle<hipTextureObject_t>();

  const std::lock_guard lock(binding->mutex);
  // Kernels that are under way must still find the texture that they were launched with.
  if (binding->texture) HFB_CHECK(session.context_of(device).synchronize());
  HFB_CHECK(device.write_now({variable, sizeof bound}, std::as_bytes(std::span(&bound, 1))));
  const_cast<textureReference*>(reference)->textureObject = bound.textureObject;
  binding->texture = std::move(texture);
  binding->offset = request.offset;
  return {};
}

// A texture starts at the aligned address before the program's, whose kernels must then add the offset themselves.
Result<size_t> offset_in_texture(const void* memory, const size_t* result) {
  const size_t offset = address_of(memory) % kTextureAlignment;
  if (offset == 0 || result) return offset;
  return fail(Errc::invalid_argument, hex(memory), " is not aligned to ", kTextureAlignment,
              " bytes, and no offset is asked for");
}

void* texture_start(const void* memory, size_t offset) {
  return static_cast<std::byte*>(const_cast<void*>(memory)) - offset;
}

Status bind_linear(Session& session, size_t* offset, const textureReference* reference, const void* memory,
                   const hipChannelFormatDesc& format, size_t size) {
  BindRequest request{{hipResourceTypeLinear}};
  HFB_TRY(request.offset, offset_in_texture(memory, offset));
  void* start = texture_start(memory, request.offset);
  const std::optional<Allocation> allocation = session.allocations.find(memory);
  if (allocation && size == kWholeAllocation) {
    size = std::min(address_of(allocation->bytes.data()) + allocation->bytes.size() - address_of(start), size);
  } else {
    HFB_CHECK(require(!__builtin_add_overflow(size, request.offset, &size), "the size is too large"));
  }
  request.resource.res.linear = {start, format, size};
  HFB_CHECK(bind_reference(session, reference, request));
  if (offset) *offset = request.offset;
  return {};
}

Status bind_pitched(Session& session, size_t* offset, const textureReference* reference, const void* memory,
                    const TexelFormat& format, Shape texels, size_t pitch) {
  BindRequest request{{hipResourceTypePitch2D}};
  HFB_TRY(request.offset, offset_in_texture(memory, offset));
  HFB_CHECK(require(!__builtin_add_overflow(texels.width, request.offset / format.size(), &texels.width),
                    "the width is too large"));
  request.resource.res.pitch2D = {texture_start(memory, request.offset), as_channels(format), texels.width,
                                  texels.height, pitch};
  HFB_CHECK(bind_reference(session, reference, request));
  if (offset) *offset = request.offset;
  return {};
}

Status bind_array(Session& session, const textureReference* reference, hipArray_const_t array,
                  const TexelFormat& format) {
  return bind_reference(session, reference,
                        {.resource = {hipResourceTypeArray, {.array = {const_cast<hipArray_t>(array)}}},
                         .view = hipResourceViewDesc{as_view_format(format)}});
}

Status check_bind_arguments(const textureReference* reference, const void* memory) {
  if (!reference) return fail(Errc::unknown_variable, "the texture is null");
  return memory ? Status() : refuse_since_7(hipErrorNotFound, "the memory is null");
}

Result<hipResourceDesc> bound_resource(Session& session, const textureReference* reference) {
  if (const auto binding = session.textures.find_binding(reference, session.current().device())) {
    const std::lock_guard lock(binding->mutex);
    if (binding->texture) return binding->texture->resource;
  }
  return fail(Errc::invalid_argument, "the texture is not bound");
}

}  // namespace

hipError_t hipGetTextureReference(const textureReference** texture, const void* symbol) {
  return reference_entry(__func__, texture,
                         [&](Session&) { return store(texture, static_cast<const textureReference*>(symbol)); });
}

hipError_t hipModuleGetTexRef(textureReference** texture, hipModule_t module, const char* name) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(texture && name && *name, "the name is null or empty, or the pointer for the result is null"));
    HFB_TRY(const auto slot, session.modules.find(module));
    HFB_CHECK(textures_of(slot->device));
    const std::lock_guard lock(slot->mutex);
    HFB_TRY(const MutableBytes variable, slot->image->module->variable(name));
    if (variable.size() != sizeof(textureReference)) return fail(Errc::not_found, printable(name), " is not a texture");
    return store(texture, session.textures.reference_in(*slot->image->module, slot->device, variable.data()));
  });
}

hipError_t hipBindTexture(size_t* offset, const textureReference* texture, const void* memory,
                          const hipChannelFormatDesc* format, size_t size) {
  return reference_entry(__func__, format, [&](Session& session) -> Status {
    HFB_CHECK(check_bind_arguments(texture, memory));
    return bind_linear(session, offset, texture, memory, *format, size);
  });
}

hipError_t hipTexRefSetAddress(size_t* offset, textureReference* texture, hipDeviceptr_t memory, size_t size) {
  return reference_entry(__func__, texture && memory, [&](Session& session) -> Status {
    HFB_TRY(const TexelFormat format, texel_format(texture->format, static_cast<unsigned>(texture->numChannels)));
    return bind_linear(session, offset, texture, memory, as_channels(format), size);
  });
}

hipError_t hipBindTexture2D(size_t* offset, const textureReference* texture, const void* memory,
                            const hipChannelFormatDesc* channels, size_t width, size_t height, size_t pitch) {
  return reference_entry(__func__, channels, [&](Session& session) -> Status {
    HFB_CHECK(check_bind_arguments(texture, memory));
    HFB_TRY(const TexelFormat format, texel_format(*channels));
    return bind_pitched(session, offset, texture, memory, format, {width, height}, pitch);
  });
}

hipError_t hipTexRefSetAddress2D(textureReference* texture, const HIP_ARRAY_DESCRIPTOR* description,
                                 hipDeviceptr_t memory, size_t pitch) {
  return reference_entry(__func__, texture && memory && description, [&](Session& session) -> Status {
    HFB_TRY(const TexelFormat format, texel_format(description->Format, description->NumChannels));
    return bind_pitched(session, nullptr, texture, memory, format, {description->Width, description->Height}, pitch);
  });
}

hipError_t hipBindTextureToArray(const textureReference* texture, hipArray_const_t array,
                                 const hipChannelFormatDesc* channels) {
  return reference_entry(__func__, texture && array && channels, [&](Session& session) -> Status {
    HFB_TRY(const TexelFormat format, texel_format(*channels));
    return bind_array(session, texture, array, format);
  });
}

hipError_t hipTexRefSetArray(textureReference* texture, hipArray_const_t handle, unsigned flags) {
  return reference_entry(__func__, texture && handle, [&](Session& session) -> Status {
    HFB_CHECK(require(flags == HIP_TRSA_OVERRIDE_FORMAT, "the flags must be HIP_TRSA_OVERRIDE_FORMAT"));
    HFB_TRY(const auto array, array_argument(session, handle));
    HFB_CHECK(bind_array(session, texture, handle, array->texels.format));
    texture->format = array->description.Format;
    texture->numChannels = static_cast<int>(array->description.NumChannels);
    return {};
  });
}

hipError_t hipUnbindTexture(const textureReference* texture) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(texture, "the texture is null"));
    HFB_CHECK(textures_of(session.current().device()));
    const auto binding = session.textures.find_binding(texture, session.current().device());
    if (!binding) return {};
    const std::lock_guard lock(binding->mutex);
    if (binding->texture) HFB_CHECK(session.context_of(binding->device).synchronize());
    const_cast<textureReference*>(texture)->textureObject = nullptr;
    binding->texture.reset();
    binding->offset = 0;
    return {};
  });
}

hipError_t hipGetTextureAlignmentOffset(size_t* offset, const textureReference* texture) {
  return reference_entry(__func__, offset && texture, [&](Session& session) {
    const auto binding = session.textures.find_binding(texture, session.current().device());
    if (!binding) return store(offset, 0);
    const std::lock_guard lock(binding->mutex);
    return store(offset, binding->offset);
  });
}

hipError_t hipTexRefGetAddress(hipDeviceptr_t* memory, const textureReference* texture) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const hipResourceDesc resource, bound_resource(session, texture));
    HFB_CHECK(require(resource.resType != hipResourceTypeArray, "the texture is bound to an array"));
    return store(memory,
                 resource.resType == hipResourceTypeLinear ? resource.res.linear.devPtr : resource.res.pitch2D.devPtr);
  });
}

hipError_t hipTexRefGetArray(hipArray_t* array, const textureReference* texture) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const hipResourceDesc resource, bound_resource(session, texture));
    HFB_CHECK(require(resource.resType == hipResourceTypeArray, "the texture is not bound to an array"));
    return store(array, resource.res.array.array);
  });
}
