// The instructions that go through a texture's descriptor: MUBUF's with a format, and MIMG. An image must lie row after
// row, and have one level.
#include <cmath>

#include "tests/rigs/amd_gpu/gfx9/interpreter.h"
#include "tests/rigs/amd_gpu/gfx9/texel.h"

namespace hfb::sim::gfx9 {
namespace {

// Column, row, and slice or layer.
using TexelPlace = std::array<i64, 3>;

class LinearImage {
 public:
  explicit LinearImage(const u32* words)
      : format(bits(words[1], 20, 6), bits(words[1], 26, 4), bits(words[3], 0, 12)),
        size{bits(words[2], 0, 14) + 1, bits(words[2], 14, 14) + 1, bits(words[4], 0, 13) + 1},
        base_(bit_field(read_as<u64>(words), 0, 40) << 8),
        pitch_(bits(words[4], 13, 16) + 1) {
    if (bits(words[3], 20, 5) != 0) throw UnknownInstruction{"tiled images are not simulated"};
    constexpr u32 kLine = 8, kVolume = 10, kLayeredLine = 12, kLayeredPlane = 13;
    const u32 type = bits(words[3], 28, 4);
    is_layered = type == kLayeredLine || type == kLayeredPlane;
    if (!is_layered && (type < kLine || type > kVolume))
      throw UnknownInstruction{"this type of image is not simulated"};
    axes = type + 1 - (is_layered ? kLayeredLine : kLine);
  }

  // Null beyond its edges.
  u8* find(Wave& wave, const TexelPlace& place, Access access) const {
    for (u32 axis = 0; axis < place.size(); ++axis) {
      if (place[axis] < 0 || place[axis] >= size[axis]) return nullptr;
    }
    const auto index = static_cast<u64>((place[2] * size[1] + place[1]) * pitch_ + place[0]);
    return wave.memory.translate(base_ + index * format.size(), format.size(), access);
  }

  TexelFormat format;
  TexelPlace size;
  u32 axes;  // a layer's number comes after these coordinates
  bool is_layered;

 private:
  Address base_;
  i64 pitch_;  // in texels
};

TexelPlace place_of_lane(const Wave& wave, u32 lane, u32 address, const LinearImage& image) {
  TexelPlace place{};
  for (u32 axis = 0; axis < image.axes; ++axis) place[axis] = from_bits<i32>(wave.vgpr[address + axis][lane]);
  if (image.is_layered) place[2] = from_bits<i32>(wave.vgpr[address + image.axes][lane]);
  return place;
}

// The border is whatever lies outside.
i64 addressed_texel(i64 index, i64 size, u32 mode) {
  constexpr u32 kWrap = 0, kMirror = 1, kClamp = 2, kBorder = 6;
  const auto modulo = [&](i64 period) { return (index % period + period) % period; };
  switch (mode) {
    case kWrap: return modulo(size);
    case kMirror: return std::min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
    case kClamp: return std::clamp<i64>(index, 0, size - 1);
    case kBorder: return index;
    default: throw UnknownInstruction{"its sampler's address mode is not simulated"};
  }
}

// Hardware keeps eight bits of a coordinate's fraction.
i64 in_256ths(float texels) { return std::llrint(std::clamp(texels, -0x1p30F, 0x1p30F) * 256); }

Texel sample_image(Wave& wave, u32 lane, u32 address, const LinearImage& image, const u32* sampler,
                   bool counts_texels) {
  const bool interpolates = bits(sampler[2], 20, 2) == 1;
  const auto coordinate = [&](u32 axis) { return from_bits<float>(wave.vgpr[address + axis][lane]); };
  TexelPlace fine{};
  for (u32 axis = 0; axis < image.axes; ++axis) {
    const float scale = counts_texels || bits(sampler[0], 15, 1) != 0 ? 1 : static_cast<float>(image.size[axis]);
    fine[axis] = in_256ths(coordinate(axis) * scale - (interpolates ? 0.5F : 0));
  }
  const i64 layer = image.is_layered ? std::clamp<i64>(std::llrint(coordinate(image.axes)), 0, image.size[2] - 1) : 0;

  // One bit for each axis says whether the next texel along it is meant.
  const auto corner_texel = [&](u32 corner) {
    TexelPlace place{0, 0, layer};
    for (u32 axis = 0; axis < image.axes; ++axis) {
      place[axis] =
          addressed_texel((fine[axis] >> 8) + bits(corner, axis, 1), image.size[axis], bits(sampler[0], axis * 3, 3));
    }
    return image.format.read(image.find(wave, place, Access::kRead));
  };
  if (!interpolates) return corner_texel(0);
  std::array<float, 4> sum{};
  for (u32 corner = 0; corner < 1U << image.axes; ++corner) {
    float weight = 1;
    for (u32 axis = 0; axis < image.axes; ++axis) {
      const float fraction = static_cast<float>(fine[axis] & 255) / 256;
      weight *= bits(corner, axis, 1) != 0 ? fraction : 1 - fraction;
    }
    const Texel texel = corner_texel(corner);
    for (u32 component = 0; component < sum.size(); ++component)
      sum[component] += weight * from_bits<float>(texel[component]);
  }
  return std::bit_cast<Texel>(sum);
}

}  // namespace

// With an index, the descriptor's size counts records, and else bytes.
void execute_buffer_format(Wave& wave, u32 word, u32 second) {
  const bool stores = bits(word, 20, 1) != 0;
  const u32 mask = bit_mask<u32>(bits(word, 18, 2) + 1, 0);
  const bool has_offset = bits(word, 12, 1) != 0;
  const bool has_index = bits(word, 13, 1) != 0;
  const u32 address = bits(second, 0, 8);
  const u32 data = wave.first_data_register(bits(second, 23, 1) != 0) + bits(second, 8, 8);
  const u32 resource = bits(second, 16, 5) * 4;
  const u32* words = &wave.sgpr[resource];
  if (bits(word, 16, 1) != 0 || bits(words[1], 31, 1) != 0) throw UnknownInstruction{};  // into LDS, or swizzled
  if (wave.exec() == 0) return;

  const TexelFormat format(bits(words[3], 15, 4), bits(words[3], 12, 3), bits(words[3], 0, 12));
  const Address base =
      bit_field(wave.pair(resource), 0, 48) + static_cast<u32>(wave.scalar(bits(second, 24, 8), kTypeOf<u32>));
  const u32 stride = bits(words[1], 16, 14);
  for_each_lane(wave.exec(), [&](u32 lane) {
    const u64 index = has_index ? wave.vgpr[address][lane] : 0;
    const u64 offset = u64{bits(word, 0, 12)} + (has_offset ? wave.vgpr[address + has_index][lane] : 0);
    const bool is_inside = has_index && stride != 0 ? index < words[2] : offset + format.size() <= words[2];
    u8* texel = is_inside ? wave.memory.translate(base + index * stride + offset, format.size(),
                                                  stores ? Access::kWrite : Access::kRead)
                          : nullptr;
    if (!stores) return put_components(wave, lane, data, mask, format.read(texel));
    if (texel) format.write(texel, take_components(wave, lane, data, mask));
  });
}

void execute_mimg(Wave& wave, u32 word) {
  constexpr u32 kLoad = 0, kStore = 8, kSample = 32, kSampleLevel = 36, kSampleLevelZero = 39;
  const u32 second = wave.fetch_word();
  const u32 opcode = bits(word, 18, 7);
  wave.require(kUpToGfx90a);
  if (opcode == kSampleLevel || opcode == kSampleLevelZero) {
    wave.require(kUpToGfx908);
  } else if (opcode != kLoad && opcode != kStore && opcode != kSample) {
    throw UnknownInstruction{};
  }
  // Addresses or data of 16 bits, status results, and accumulation registers.
  if (bits(word, 15, 3) != 0 || bits(second, 31, 1) != 0) throw UnknownInstruction{};
  if (wave.exec() == 0) return;

  const LinearImage image(&wave.sgpr[std::size_t{bits(second, 16, 5)} * 4]);
  const u32* sampler = &wave.sgpr[std::size_t{bits(second, 21, 5)} * 4];
  const u32 mask = bits(word, 8, 4);
  const u32 address = bits(second, 0, 8);
  const u32 data = bits(second, 8, 8);
  for_each_lane(wave.exec(), [&](u32 lane) {
    if (opcode >= kSample) {
      return put_components(wave, lane, data, mask,
                            sample_image(wave, lane, address, image, sampler, bits(word, 12, 1) != 0));
    }
    u8* texel =
        image.find(wave, place_of_lane(wave, lane, address, image), opcode == kStore ? Access::kWrite : Access::kRead);
    if (opcode == kLoad) return put_components(wave, lane, data, mask, image.format.read(texel));
    if (texel) image.format.write(texel, take_components(wave, lane, data, mask));
  });
}

}  // namespace hfb::sim::gfx9
