// Texture descriptors, from ROCr's image extension.
#pragma once

#include "backends/hsa/api.h"
#include "runtime/device/textures.h"

namespace hfb::hsa {

// For a GPU that has texture units. Asking ROCr for them would start its image runtime, which most programs never need.
TextureLimits texture_limits_of(std::string_view processor);

class HsaTextures final : public Textures {
 public:
  explicit HsaTextures(hsa_agent_t agent) : agent_(agent) {}

  Result<TextureDescriptor> describe(const Texels& texels, Conversion conversion,
                                     const std::optional<Sampling>& sampling) override;

 private:
  hsa_agent_t agent_;
};

}  // namespace hfb::hsa
