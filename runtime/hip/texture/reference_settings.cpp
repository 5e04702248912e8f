// The settings of a texture reference. They are fields of its twin on the host, and count at its next binding.

#include <algorithm>

#include "runtime/hip/texture/driver_forms.h"
#include "runtime/hip/texture/reference_entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

// `use` reads or writes fields, and cannot fail.
hipError_t use_settings(const char* call, bool has_arguments, auto use) {
  return reference_entry(call, has_arguments, [&](Session&) {
    use();
    return Status();
  });
}

hipError_t use_axis(const char* call, bool has_arguments, int axis, auto use) {
  if (axis >= 0 && axis < 3) return use_settings(call, has_arguments, use);
  return entry(call, [&] { return Status(fail(Errc::invalid_argument, "there is no axis ", axis)); });
}

}  // namespace

hipError_t hipTexRefSetAddressMode(textureReference* texture, int axis, hipTextureAddressMode mode) {
  return use_axis(__func__, texture, axis, [&] { texture->addressMode[axis] = mode; });
}

hipError_t hipTexRefGetAddressMode(hipTextureAddressMode* mode, const textureReference* texture, int axis) {
  return use_axis(__func__, texture && mode, axis, [&] { *mode = texture->addressMode[axis]; });
}

// A reference has no field for a colour. As on AMD's runtime, every border is 0.
hipError_t hipTexRefSetBorderColor(textureReference* texture, float* color) {
  return use_settings(__func__, texture && color, [] {});
}

hipError_t hipTexRefGetBorderColor(float* color, const textureReference* texture) {
  return use_settings(__func__, texture && color, [&] { std::fill_n(color, 4, 0.0F); });
}

hipError_t hipTexRefSetFilterMode(textureReference* texture, hipTextureFilterMode mode) {
  return use_settings(__func__, texture, [&] { texture->filterMode = mode; });
}

hipError_t hipTexRefGetFilterMode(hipTextureFilterMode* mode, const textureReference* texture) {
  return use_settings(__func__, texture && mode, [&] { *mode = texture->filterMode; });
}

hipError_t hipTexRefSetFlags(textureReference* texture, unsigned bits) {
  return use_settings(__func__, texture, [&] {
    const ReadingFlags flags = ReadingFlags::from_bits(bits);
    texture->readMode = flags.mode;
    texture->normalized = flags.normalized;
    texture->sRGB = flags.srgb;
  });
}

hipError_t hipTexRefGetFlags(unsigned* bits, const textureReference* texture) {
  return use_settings(__func__, texture && bits,
                      [&] { *bits = ReadingFlags{texture->readMode, texture->normalized, texture->sRGB}.bits(); });
}

hipError_t hipTexRefSetFormat(textureReference* texture, hipArray_Format format, int channels) {
  return use_settings(__func__, texture, [&] {
    texture->format = format;
    texture->numChannels = channels;
  });
}

hipError_t hipTexRefGetFormat(hipArray_Format* format, int* channels, const textureReference* texture) {
  return use_settings(__func__, texture && format && channels, [&] {
    *format = texture->format;
    *channels = texture->numChannels;
  });
}

hipError_t hipTexRefSetMaxAnisotropy(textureReference* texture, unsigned anisotropy) {
  return use_settings(__func__, texture, [&] { texture->maxAnisotropy = anisotropy; });
}

hipError_t hipTexRefGetMaxAnisotropy(int* anisotropy, const textureReference* texture) {
  return use_settings(__func__, texture && anisotropy, [&] { *anisotropy = static_cast<int>(texture->maxAnisotropy); });
}

hipError_t hipTexRefSetMipmapFilterMode(textureReference* texture, hipTextureFilterMode mode) {
  return use_settings(__func__, texture, [&] { texture->mipmapFilterMode = mode; });
}

hipError_t hipTexRefGetMipmapFilterMode(hipTextureFilterMode* mode, const textureReference* texture) {
  return use_settings(__func__, texture && mode, [&] { *mode = texture->mipmapFilterMode; });
}

hipError_t hipTexRefSetMipmapLevelBias(textureReference* texture, float bias) {
  return use_settings(__func__, texture, [&] { texture->mipmapLevelBias = bias; });
}

hipError_t hipTexRefGetMipmapLevelBias(float* bias, const textureReference* texture) {
  return use_settings(__func__, texture && bias, [&] { *bias = texture->mipmapLevelBias; });
}

hipError_t hipTexRefSetMipmapLevelClamp(textureReference* texture, float least, float most) {
  return use_settings(__func__, texture, [&] {
    texture->minMipmapLevelClamp = least;
    texture->maxMipmapLevelClamp = most;
  });
}

hipError_t hipTexRefGetMipmapLevelClamp(float* least, float* most, const textureReference* texture) {
  return use_settings(__func__, texture && least && most, [&] {
    *least = texture->minMipmapLevelClamp;
    *most = texture->maxMipmapLevelClamp;
  });
}
