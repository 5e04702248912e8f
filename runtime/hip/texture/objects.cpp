// Texture and surface objects.

#include "runtime/hip/entry.h"
#include "runtime/hip/texture/driver_forms.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

Status require_descriptions(const auto*... pointers) {
  return require((... && pointers), "a description or the pointer for the result is null");
}

template <class Handle>
Status list_object(HandleTable<Handle, TextureObject>& table, Handle* handle,
                   const Result<std::shared_ptr<TextureObject>>& made) {
  HFB_CHECK(made);
  table.add_as((*made)->handle<Handle>(), *made);
  return store(handle, (*made)->handle<Handle>());
}

// Like hipFree, it waits for the device.
template <class Handle>
hipError_t destroy_object(const char* call, HandleTable<Handle, TextureObject> TextureTables::* table, Handle handle) {
  return cleanup_entry(call, [&](Session& session) -> Status {
    if (!handle) return {};
    HFB_TRY(const auto object, (session.textures.*table).find(handle));
    HFB_CHECK(session.context_of(object->device).synchronize());
    HFB_CHECK((session.textures.*table).remove(handle));
    return {};
  });
}

template <class Answer, class Part>
hipError_t read_object(const char* call, Answer* answer, hipTextureObject_t handle, Part TextureObject::* part) {
  return entry(call, [&](Session& session) -> Status {
    HFB_TRY(const auto texture, session.textures.objects.find(handle));
    if constexpr (std::is_same_v<Answer, Part>) {
      return store(answer, *texture.*part);
    } else {
      return store(answer, in_driver_form(*texture.*part));
    }
  });
}

}  // namespace

hipError_t hipCreateTextureObject(hipTextureObject_t* texture, const hipResourceDesc* resource,
                                  const hipTextureDesc* reading, const hipResourceViewDesc* view) {
  return entry(__func__, [&](Session& session) -> Status {
    Device& device = session.current().device();
    HFB_CHECK(textures_of(device));
    if (const Status given = require_descriptions(texture, resource, reading); !given) {
      return refuse_since_7(hipErrorInvalidChannelDescriptor, given.error().message);
    }
    return list_object(session.textures.objects, texture, create_texture(session, device, *resource, *reading, view));
  });
}

hipError_t hipTexObjectCreate(hipTextureObject_t* texture, const HIP_RESOURCE_DESC* resource,
                              const HIP_TEXTURE_DESC* reading, const HIP_RESOURCE_VIEW_DESC* view) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require_descriptions(texture, resource, reading));
    HFB_TRY(const hipResourceDesc memory, in_runtime_form(*resource));
    const hipResourceViewDesc seen_as = view ? in_runtime_form(*view) : hipResourceViewDesc{};
    return list_object(session.textures.objects, texture,
                       create_texture(session, session.current().device(), memory, in_runtime_form(*reading),
                                      view ? &seen_as : nullptr));
  });
}

hipError_t hipDestroyTextureObject(hipTextureObject_t texture) {
  return destroy_object(__func__, &TextureTables::objects, texture);
}

hipError_t hipTexObjectDestroy(hipTextureObject_t texture) {
  return destroy_object(__func__, &TextureTables::objects, texture);
}

hipError_t hipGetTextureObjectResourceDesc(hipResourceDesc* resource, hipTextureObject_t texture) {
  return read_object(__func__, resource, texture, &TextureObject::resource);
}

hipError_t hipGetTextureObjectTextureDesc(hipTextureDesc* reading, hipTextureObject_t texture) {
  return read_object(__func__, reading, texture, &TextureObject::reading);
}

hipError_t hipGetTextureObjectResourceViewDesc(hipResourceViewDesc* view, hipTextureObject_t texture) {
  return read_object(__func__, view, texture, &TextureObject::view);
}

hipError_t hipTexObjectGetResourceDesc(HIP_RESOURCE_DESC* resource, hipTextureObject_t texture) {
  return read_object(__func__, resource, texture, &TextureObject::resource);
}

hipError_t hipTexObjectGetTextureDesc(HIP_TEXTURE_DESC* reading, hipTextureObject_t texture) {
  return read_object(__func__, reading, texture, &TextureObject::reading);
}

hipError_t hipTexObjectGetResourceViewDesc(HIP_RESOURCE_VIEW_DESC* view, hipTextureObject_t texture) {
  return read_object(__func__, view, texture, &TextureObject::view);
}

hipError_t hipCreateSurfaceObject(hipSurfaceObject_t* surface, const hipResourceDesc* resource) {
  return entry(__func__, [&](Session& session) -> Status {
    Device& device = session.current().device();
    HFB_CHECK(textures_of(device));
    HFB_CHECK(require_descriptions(surface, resource));
    return list_object(session.textures.surfaces, surface, create_surface(session, device, *resource));
  });
}

hipError_t hipDestroySurfaceObject(hipSurfaceObject_t surface) {
  return destroy_object(__func__, &TextureTables::surfaces, surface);
}

// HIP 5's headers gave those two C++ linkage.
HFB_EXPORT hipError_t _Z22hipCreateSurfaceObjectPP13__hip_surfacePK15hipResourceDesc(hipSurfaceObject_t* surface,
                                                                                     const hipResourceDesc* resource) {
  return hipCreateSurfaceObject(surface, resource);
}

HFB_EXPORT hipError_t _Z23hipDestroySurfaceObjectP13__hip_surface(hipSurfaceObject_t surface) {
  return hipDestroySurfaceObject(surface);
}
