// ROCr's handle for an image or a sampler is the address of the words that device code loads. They refer to nothing
// else of ROCr's, so they are copied and the handle is destroyed at once.

#include "backends/hsa/textures.h"

#include <bit>
#include <cstring>

#include "runtime/base/bytes.h"
#include "runtime/format/amdgpu/processors.h"

namespace hfb::hsa {
namespace {

using ImageWords = decltype(TextureDescriptor::image);
using SamplerWords = decltype(TextureDescriptor::sampler);

template <class Words>
Words words_behind(std::uint64_t handle) {
  Words words;
  std::memcpy(words.data(), std::bit_cast<const void*>(handle), sizeof words);
  return words;
}

hsa_ext_image_channel_type_t channel_type_of(const TexelFormat& format, Conversion conversion) {
  const bool is_signed = format.kind == TexelFormat::Kind::signed_integer;
  const bool is_byte = format.channel_size == 1;
  const bool is_word = format.channel_size == 4;
  if (format.kind == TexelFormat::Kind::floating_point) {
    return is_word ? HSA_EXT_IMAGE_CHANNEL_TYPE_FLOAT : HSA_EXT_IMAGE_CHANNEL_TYPE_HALF_FLOAT;
  }
  if (is_word) return is_signed ? HSA_EXT_IMAGE_CHANNEL_TYPE_SIGNED_INT32 : HSA_EXT_IMAGE_CHANNEL_TYPE_UNSIGNED_INT32;
  if (conversion == Conversion::none) {
    if (is_signed) return is_byte ? HSA_EXT_IMAGE_CHANNEL_TYPE_SIGNED_INT8 : HSA_EXT_IMAGE_CHANNEL_TYPE_SIGNED_INT16;
    return is_byte ? HSA_EXT_IMAGE_CHANNEL_TYPE_UNSIGNED_INT8 : HSA_EXT_IMAGE_CHANNEL_TYPE_UNSIGNED_INT16;
  }
  if (is_signed) return is_byte ? HSA_EXT_IMAGE_CHANNEL_TYPE_SNORM_INT8 : HSA_EXT_IMAGE_CHANNEL_TYPE_SNORM_INT16;
  return is_byte ? HSA_EXT_IMAGE_CHANNEL_TYPE_UNORM_INT8 : HSA_EXT_IMAGE_CHANNEL_TYPE_UNORM_INT16;
}

hsa_ext_image_channel_order_t channel_order_of(const TexelFormat& format, Conversion conversion) {
  if (format.channels == 1) return HSA_EXT_IMAGE_CHANNEL_ORDER_R;
  if (format.channels == 2) return HSA_EXT_IMAGE_CHANNEL_ORDER_RG;
  return conversion == Conversion::from_srgb ? HSA_EXT_IMAGE_CHANNEL_ORDER_SRGBA : HSA_EXT_IMAGE_CHANNEL_ORDER_RGBA;
}

// Asked for a linear volume on gfx11, ROCr aborts or picks a tiled layout. A linear volume lies as layers do, and its
// descriptor differs from theirs only in the type, so we ask for layers and change that.
void make_volume(ImageWords& layers) {
  constexpr std::uint32_t kTypeShift = 28, kVolumeType = 10;
  layers[3] = (layers[3] & ((1U << kTypeShift) - 1)) | kVolumeType << kTypeShift;
}

hsa_ext_image_geometry_t rocr_geometry(Geometry geometry) {
  switch (geometry) {
    case Geometry::buffer: return HSA_EXT_IMAGE_GEOMETRY_1DB;
    case Geometry::line: return HSA_EXT_IMAGE_GEOMETRY_1D;
    case Geometry::plane: return HSA_EXT_IMAGE_GEOMETRY_2D;
    case Geometry::layered_line: return HSA_EXT_IMAGE_GEOMETRY_1DA;
    case Geometry::volume:
    case Geometry::layered_plane: break;
  }
  return HSA_EXT_IMAGE_GEOMETRY_2DA;
}

Result<ImageWords> image_words(hsa_agent_t agent, const Texels& texels, Conversion conversion) {
  const hsa_ext_image_geometry_t geometry = rocr_geometry(texels.geometry);
  const bool is_layered = geometry == HSA_EXT_IMAGE_GEOMETRY_1DA || geometry == HSA_EXT_IMAGE_GEOMETRY_2DA;
  const hsa_ext_image_descriptor_t description{
      .geometry = geometry,
      .width = texels.width,
      .height = texels.height,
      .depth = 0,
      .array_size = is_layered ? texels.slices : 0,
      .format = {channel_type_of(texels.format, conversion), channel_order_of(texels.format, conversion)}};
  // Given none, ROCr assumes rows with no padding, and then refuses them. It does so even for a buffer.
  const std::size_t pitch =
      texels.pitch ? texels.pitch : align_up(texels.width * texels.format.size(), kTextureAlignment);
  hsa_ext_image_t image{};
  const hsa_status_t status = api().ext_image_create_with_layout(
      agent, &description, texels.start, HSA_ACCESS_PERMISSION_RW, HSA_EXT_IMAGE_DATA_LAYOUT_LINEAR, pitch, 0, &image);
  switch (static_cast<int>(status)) {
    case HSA_EXT_STATUS_ERROR_IMAGE_PITCH_UNSUPPORTED:
      return fail(Errc::unsupported, "this GPU's textures cannot have a pitch of ", pitch, " bytes with a width of ",
                  texels.width, ". Take the pitch from hipMallocPitch.");
    case HSA_EXT_STATUS_ERROR_IMAGE_FORMAT_UNSUPPORTED:
      return fail(Errc::invalid_argument, "this GPU has no such format for this kind of texture");
    default: HFB_CHECK(check(status, "describe a texture"));
  }
  auto words = words_behind<ImageWords>(image.handle);
  api().ext_image_destroy(agent, image);
  if (texels.geometry == Geometry::volume) make_volume(words);
  return words;
}

hsa_ext_sampler_addressing_mode_t rocr_addressing(Sampling::Beyond beyond) {
  switch (beyond) {
    case Sampling::Beyond::wrap: return HSA_EXT_SAMPLER_ADDRESSING_MODE_REPEAT;
    case Sampling::Beyond::clamp: return HSA_EXT_SAMPLER_ADDRESSING_MODE_CLAMP_TO_EDGE;
    case Sampling::Beyond::mirror: return HSA_EXT_SAMPLER_ADDRESSING_MODE_MIRRORED_REPEAT;
    case Sampling::Beyond::zero: break;
  }
  return HSA_EXT_SAMPLER_ADDRESSING_MODE_CLAMP_TO_BORDER;
}

// A sampler that treats all axes as `sampling` does this one.
Result<SamplerWords> sampler_like_axis(hsa_agent_t agent, const Sampling& sampling, std::size_t axis) {
  const hsa_ext_sampler_descriptor_t description{
      .coordinate_mode = sampling.has_normalized_coordinates ? HSA_EXT_SAMPLER_COORDINATE_MODE_NORMALIZED
                                                             : HSA_EXT_SAMPLER_COORDINATE_MODE_UNNORMALIZED,
      .filter_mode = sampling.interpolates ? HSA_EXT_SAMPLER_FILTER_MODE_LINEAR : HSA_EXT_SAMPLER_FILTER_MODE_NEAREST,
      .address_mode = rocr_addressing(sampling.beyond_edge.at(axis))};
  hsa_ext_sampler_t sampler{};
  HFB_CHECK(check(api().ext_sampler_create(agent, &description, &sampler), "describe a sampler"));
  const auto words = words_behind<SamplerWords>(sampler.handle);
  api().ext_sampler_destroy(agent, sampler);
  return words;
}

// Before 6.4, ROCr takes one mode for all axes. On every chip each axis has three bits at the start of the first word,
// so one that differs gets its bits from a sampler of its own.
Result<SamplerWords> sampler_words(hsa_agent_t agent, const Sampling& sampling) {
  constexpr std::size_t kBitsPerAxis = 3;
  HFB_TRY(SamplerWords words, sampler_like_axis(agent, sampling, 0));
  for (std::size_t axis = 1; axis < sampling.beyond_edge.size(); ++axis) {
    if (sampling.beyond_edge.at(axis) == sampling.beyond_edge[0]) continue;
    HFB_TRY(const SamplerWords other, sampler_like_axis(agent, sampling, axis));
    const std::uint32_t field = 0b111U << (axis * kBitsPerAxis);
    words[0] = (words[0] & ~field) | (other[0] & field);
  }
  return words;
}

}  // namespace

TextureLimits texture_limits_of(std::string_view processor) {
  const int generation = amd_version(processor)[0];
  return {.side = 1 << 14,
          .slices = 1 << 13,
          .pitch = generation == 10 || generation == 11 ? 1U << 14 : 1U << 16,
          .buffer_bytes = UINT32_MAX - kTextureAlignment + 1,  // ROCr pads the size in 32 bits
          .row_alignment_in_slice = generation >= 12 ? 128U : 256U,
          .interpolates_across_slices = processor != "gfx90a"};
}

Result<TextureDescriptor> HsaTextures::describe(const Texels& texels, Conversion conversion,
                                                const std::optional<Sampling>& sampling) {
  TextureDescriptor descriptor;
  HFB_TRY(descriptor.image, image_words(agent_, texels, conversion));
  if (sampling) {
    HFB_TRY(descriptor.sampler, sampler_words(agent_, *sampling));
  }
  return descriptor;
}

}  // namespace hfb::hsa
