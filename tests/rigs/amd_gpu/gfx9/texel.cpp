#include "tests/rigs/amd_gpu/gfx9/texel.h"

#include <cmath>

namespace hfb::sim::gfx9 {
namespace {

enum NumberFormat : u32 { kUnorm = 0, kSnorm = 1, kUint = 4, kSint = 5, kFloating = 7, kSrgb = 9 };

// A selector of 0 or 1 gives that number, and one from this on a channel.
constexpr u32 kFirstChannelSelector = 4;

float linear_from_srgb(float value) {
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

}  // namespace

TexelFormat::TexelFormat(u32 data_format, u32 number_format, u32 selectors)
    : number_format_(number_format), selectors_(selectors) {
  struct Plain {
    u32 data_format, channel_size, channels;
  };
  constexpr Plain kPlainFormats[] = {{1, 1, 1},  {2, 2, 1},  {3, 1, 2},  {4, 4, 1},  {5, 2, 2},
                                     {10, 1, 4}, {11, 4, 2}, {12, 2, 4}, {13, 4, 3}, {14, 4, 4}};
  constexpr u32 kNumberFormats[] = {kUnorm, kSnorm, kUint, kSint, kFloating, kSrgb};
  const Plain* plain = std::ranges::find(kPlainFormats, data_format, &Plain::data_format);
  if (plain == std::end(kPlainFormats) || std::ranges::count(kNumberFormats, number_format) == 0) {
    throw UnknownInstruction{"its descriptor's format is not simulated"};
  }
  channel_size_ = plain->channel_size;
  channels_ = plain->channels;
}

u32 TexelFormat::decode(u32 stored, u32 channel) const {
  const u32 width = channel_size_ * 8;
  const i32 with_sign = bit_field(from_bits<i32>(stored), 0, width);
  const u32 most = bits(~u64{0}, 0, width);
  const float fraction = static_cast<float>(stored) / static_cast<float>(most);
  switch (number_format_) {
    case kUnorm: return to_bits(fraction);
    case kSnorm: return to_bits(std::max(static_cast<float>(with_sign) / static_cast<float>(most >> 1), -1.0F));
    case kSrgb: return to_bits(channel < 3 ? linear_from_srgb(fraction) : fraction);
    case kSint: return to_bits(with_sign);
    case kFloating: return channel_size_ == 2 ? to_bits(static_cast<float>(from_bits<Half>(stored))) : stored;
    default: return stored;
  }
}

// An integer that is too large for its channel is clamped.
u32 TexelFormat::encode(u32 value) const {
  const u32 most = bits(~u64{0}, 0, channel_size_ * 8);
  const auto most_signed = static_cast<i32>(most >> 1);
  switch (number_format_) {
    case kUint: return std::min(value, most);
    case kSint: return to_bits(std::clamp(from_bits<i32>(value), -most_signed - 1, most_signed));
    case kFloating: return channel_size_ == 2 ? to_bits(static_cast<Half>(from_bits<float>(value))) : value;
    default: throw UnknownInstruction{"stores of fractions are not simulated"};
  }
}

Texel TexelFormat::read(const u8* from) const {
  const u32 one = number_format_ == kUint || number_format_ == kSint ? 1 : to_bits(1.0F);
  Texel texel{};
  for (u32 component = 0; component < texel.size(); ++component) {
    const u32 selector = bits(selectors_, component * 3, 3);
    if (selector == 1) texel[component] = one;
    const u32 channel = selector - kFirstChannelSelector;
    if (!from || channel >= channels_) continue;
    u32 stored = 0;
    std::memcpy(&stored, from + std::size_t{channel} * channel_size_, channel_size_);
    texel[component] = decode(stored, channel);
  }
  return texel;
}

void TexelFormat::write(u8* to, const Texel& texel) const {
  for (u32 component = 0; component < texel.size(); ++component) {
    const u32 channel = bits(selectors_, component * 3, 3) - kFirstChannelSelector;
    if (channel >= channels_) continue;
    const u32 stored = encode(texel[component]);
    std::memcpy(to + std::size_t{channel} * channel_size_, &stored, channel_size_);
  }
}

void put_components(Wave& wave, u32 lane, u32 first, u32 mask, const Texel& texel) {
  for (; mask != 0; mask &= mask - 1) wave.vgpr[first++][lane] = texel[static_cast<u32>(std::countr_zero(mask))];
}

Texel take_components(const Wave& wave, u32 lane, u32 first, u32 mask) {
  Texel texel{};
  for (; mask != 0; mask &= mask - 1) texel[static_cast<u32>(std::countr_zero(mask))] = wave.vgpr[first++][lane];
  return texel;
}

}  // namespace hfb::sim::gfx9
