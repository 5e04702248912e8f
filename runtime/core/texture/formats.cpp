#include "runtime/core/texture/formats.h"

#include <algorithm>
#include <array>
#include <bit>

namespace hfb::hip {
namespace {

struct ChannelType {
  hipArray_Format name;
  hipChannelFormatKind hip_kind;
  TexelFormat::Kind kind;
  std::uint32_t size;
};

// In the order of the view formats, where each has three in a row: for 1, 2 and 4 channels.
constexpr std::array<ChannelType, 8> kChannelTypes = {{
    {HIP_AD_FORMAT_UNSIGNED_INT8, hipChannelFormatKindUnsigned, TexelFormat::Kind::unsigned_integer, 1},
    {HIP_AD_FORMAT_SIGNED_INT8, hipChannelFormatKindSigned, TexelFormat::Kind::signed_integer, 1},
    {HIP_AD_FORMAT_UNSIGNED_INT16, hipChannelFormatKindUnsigned, TexelFormat::Kind::unsigned_integer, 2},
    {HIP_AD_FORMAT_SIGNED_INT16, hipChannelFormatKindSigned, TexelFormat::Kind::signed_integer, 2},
    {HIP_AD_FORMAT_UNSIGNED_INT32, hipChannelFormatKindUnsigned, TexelFormat::Kind::unsigned_integer, 4},
    {HIP_AD_FORMAT_SIGNED_INT32, hipChannelFormatKindSigned, TexelFormat::Kind::signed_integer, 4},
    {HIP_AD_FORMAT_HALF, hipChannelFormatKindFloat, TexelFormat::Kind::floating_point, 2},
    {HIP_AD_FORMAT_FLOAT, hipChannelFormatKindFloat, TexelFormat::Kind::floating_point, 4},
}};
constexpr std::size_t kViewsPerType = 3;

int bits_of(const ChannelType& type) { return static_cast<int>(8 * type.size); }

const ChannelType& channel_type(const TexelFormat& format) {
  return *std::ranges::find_if(kChannelTypes, [&](const ChannelType& type) {
    return type.kind == format.kind && type.size == format.channel_size;
  });
}

}  // namespace

Result<TexelFormat> texel_format(const hipChannelFormatDesc& channels) {
  const std::array bits = {channels.x, channels.y, channels.z, channels.w};
  const auto count = std::ranges::find_if(bits, [&](int size) { return size != channels.x; }) - bits.begin();
  HFB_CHECK(require(std::ranges::count(bits, 0) + count == std::ssize(bits),
                    "a texel's channels must have one size above 0, and the unused ones must come last"));
  const auto type = std::ranges::find_if(
      kChannelTypes, [&](const ChannelType& one) { return one.hip_kind == channels.f && bits_of(one) == channels.x; });
  HFB_CHECK(
      require(type != kChannelTypes.end(), "a channel is an integer of 8, 16 or 32 bits, or a float of 16 or 32"));
  return texel_format(type->name, static_cast<unsigned>(count));
}

Result<TexelFormat> texel_format(hipArray_Format format, unsigned channels) {
  const auto type = std::ranges::find(kChannelTypes, format, &ChannelType::name);
  if (type == kChannelTypes.end()) return fail(Errc::invalid_argument, "there is no format ", static_cast<int>(format));
  HFB_CHECK(require(channels == 1 || channels == 2 || channels == 4, "a texel has 1, 2 or 4 channels"));
  return TexelFormat{type->kind, type->size, channels};
}

Result<TexelFormat> texel_format(hipResourceViewFormat view) {
  const std::size_t index = static_cast<std::size_t>(view) - hipResViewFormatUnsignedChar1;
  HFB_CHECK(require(index < kChannelTypes.size() * kViewsPerType, "the view's format is unknown or block-compressed"));
  return texel_format(kChannelTypes.at(index / kViewsPerType).name, 1U << (index % kViewsPerType));
}

hipChannelFormatDesc as_channels(const TexelFormat& format) {
  const ChannelType& type = channel_type(format);
  const auto bits = [&](unsigned channel) { return channel < format.channels ? bits_of(type) : 0; };
  return {bits(0), bits(1), bits(2), bits(3), type.hip_kind};
}

hipArray_Format as_array_format(const TexelFormat& format) { return channel_type(format).name; }

hipResourceViewFormat as_view_format(const TexelFormat& format) {
  const auto first = static_cast<int>(kViewsPerType) * (&channel_type(format) - kChannelTypes.data());
  return static_cast<hipResourceViewFormat>(hipResViewFormatUnsignedChar1 + first + std::countr_zero(format.channels));
}

}  // namespace hfb::hip
