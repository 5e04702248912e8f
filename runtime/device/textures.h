// What lets a kernel read memory through a device's texture units. A device may have none.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "runtime/base/result.h"

namespace hfb {

// Of the start of a texture's memory, and of its pitch.
inline constexpr std::size_t kTextureAlignment = 256;

// All 0 for a device that has no texture units.
struct TextureLimits {
  std::uint32_t side = 0;          // texels in width and in height
  std::uint32_t slices = 0;        // in depth, or layers
  std::uint32_t pitch = 0;         // in texels
  std::uint32_t buffer_bytes = 0;  // of a Geometry::buffer

  // A texture that has slices has no pitch of its own choosing. Its slices lie as far apart as they would with rows
  // that are padded to kTextureAlignment, and within a slice the rows are padded to this.
  std::uint32_t row_alignment_in_slice = 0;

  bool interpolates_across_slices = false;
};

struct TexelFormat {
  enum class Kind { signed_integer, unsigned_integer, floating_point };

  Kind kind;
  std::uint32_t channel_size;  // 1, 2 or 4 bytes, and at least 2 for floating point
  std::uint32_t channels;      // 1, 2 or 4

  std::size_t size() const { return std::size_t{channel_size} * channels; }
};

// How a kernel is given a channel.
enum class Conversion {
  none,
  to_fraction,  // an integer of 1 or 2 bytes becomes a float from 0 or -1 to 1
  from_srgb,    // the same for four unsigned bytes, whose colours are made linear
};

enum class Geometry { buffer, line, plane, volume, layered_line, layered_plane };

// Texels in device memory, row after row. No size is 0.
struct Texels {
  Geometry geometry;
  TexelFormat format;
  std::byte* start;
  std::size_t width, height = 1, slices = 1;
  std::size_t pitch = 0;  // only for a plane; 0 if the rows are padded no further than to kTextureAlignment
};

struct Sampling {
  enum class Beyond { wrap, clamp, mirror, zero };

  std::array<Beyond, 3> beyond_edge{};  // along each axis
  bool has_normalized_coordinates = false;
  bool interpolates = false;
};

// What a texture or surface object points at. Its layout is fixed by the device code in AMD's headers.
struct TextureDescriptor {
  std::array<std::uint32_t, 12> image{};
  std::array<std::uint32_t, 8> sampler{};
};

// Safe from any thread. It lives as long as its device.
class Textures {
 public:
  virtual ~Textures() = default;

  // The result is plain data, and holds nothing of the driver's. A surface has no sampling.
  virtual Result<TextureDescriptor> describe(const Texels& texels, Conversion conversion,
                                             const std::optional<Sampling>& sampling) = 0;
};

}  // namespace hfb
