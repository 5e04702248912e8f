// Texture and surface objects. The handle of one is the address from which kernels load its descriptor.
#pragma once

#include "runtime/core/texture/array.h"

namespace hfb::hip {

// It does not change once it is made. Its owner makes sure that no work uses it before letting go.
struct TextureObject {
  Device& device;
  std::unique_ptr<Memory> descriptor;
  std::shared_ptr<const Array> array;  // null for one that reads the program's own memory

  // To be read back. A surface has only the first.
  hipResourceDesc resource;
  hipTextureDesc reading{};
  hipResourceViewDesc view{};

  template <class Handle>
  Handle handle() const {
    return reinterpret_cast<Handle>(descriptor->bytes().data());
  }
};

// For the mistakes that were hipErrorInvalidValue until HIP 7 gave them other codes.
Error refuse_since_7(hipError_t code, std::string_view message);

// `view` may be null.
Result<std::shared_ptr<TextureObject>> create_texture(Session& session, Device& device, const hipResourceDesc& resource,
                                                      const hipTextureDesc& reading, const hipResourceViewDesc* view);

Result<std::shared_ptr<TextureObject>> create_surface(Session& session, Device& device,
                                                      const hipResourceDesc& resource);

}  // namespace hfb::hip
