// Texels: what format and image instructions make of the bytes in memory.
#pragma once

#include "tests/rigs/amd_gpu/gfx9/arithmetic.h"

namespace hfb::sim::gfx9 {

// Red, green, blue and alpha, each as a register holds it.
using Texel = std::array<u32, 4>;

class TexelFormat {
 public:
  // The fields of a descriptor; `selectors` has three bits for each component. Throws UnknownInstruction for packed and
  // compressed formats.
  TexelFormat(u32 data_format, u32 number_format, u32 selectors);

  u32 size() const { return channel_size_ * channels_; }

  // Null stands for a place beyond the resource, where every channel is 0.
  Texel read(const u8* from) const;
  void write(u8* to, const Texel& texel) const;

 private:
  u32 decode(u32 stored, u32 channel) const;
  u32 encode(u32 value) const;

  u32 channel_size_ = 0;
  u32 channels_ = 0;
  u32 number_format_;
  u32 selectors_;
};

// Between a texel and one lane of the registers from `first` on, which hold the components in `mask` with no gaps.
void put_components(Wave& wave, u32 lane, u32 first, u32 mask, const Texel& texel);
Texel take_components(const Wave& wave, u32 lane, u32 first, u32 mask);

}  // namespace hfb::sim::gfx9
