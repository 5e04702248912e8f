// The arrays, textures and surfaces that a program has made.
#pragma once

#include <map>
#include <mutex>

#include "runtime/core/handle_table.h"
#include "runtime/core/texture/texture.h"

namespace hfb::hip {

// A texture reference on one device.
struct TextureBinding {
  explicit TextureBinding(Device& device) : device(device) {}

  Device& device;

  // Only for a module's, which has no twin in the program and no registration.
  std::byte* variable = nullptr;
  textureReference twin{.readMode = hipReadModeNormalizedFloat,
                        .addressMode = {hipAddressModeClamp, hipAddressModeClamp, hipAddressModeClamp},
                        .numChannels = 1,
                        .format = HIP_AD_FORMAT_FLOAT};

  std::mutex mutex;                        // for what follows
  std::shared_ptr<TextureObject> texture;  // null while it is not bound
  std::size_t offset = 0;                  // from the texture's start to the address that the program bound
};

// Safe from any thread.
class TextureTables {
 public:
  // The reference for a variable of the module's. It and its texture last as long as the module, whose lock must be
  // held.
  textureReference* reference_in(Module& module, Device& device, std::byte* variable);

  // A module's reference has only its module's device. Any other is taken on `current`, and null if it was never bound
  // there.
  std::shared_ptr<TextureBinding> find_binding(const textureReference* reference, const Device& current);
  std::shared_ptr<TextureBinding> add_binding(const textureReference* reference, Device& current);

  // For a device that is idle.
  void forget(const Device& device);

  HandleTable<hipArray_const_t, Array> arrays{"valid array"};
  HandleTable<hipTextureObject_t, TextureObject> objects{"texture object", Errc::invalid_argument,
                                                         Errc::invalid_argument};
  HandleTable<hipSurfaceObject_t, TextureObject> surfaces{"surface object", Errc::invalid_argument,
                                                          Errc::invalid_argument};

 private:
  std::mutex mutex_;
  std::map<const textureReference*, std::weak_ptr<TextureBinding>> in_modules_;
  std::map<const Device*, std::map<const textureReference*, std::shared_ptr<TextureBinding>>> registered_;
};

}  // namespace hfb::hip
