// The records that OpenMP's and SYCL's constructors register, for the readers of files and of this process alike.
//
//   OpenMP descriptor  0 i32 image count, 8 the images, 16 and 24 the entry table
//   OpenMP image       0 start, 8 end, 16 and 24 the entry table
//   SYCL descriptor    0 u16 version, 2 u16 image count, 8 the images
//   SYCL image         0 u16 version, 2 u8 kind, 3 u8 format, 8 target name, then more that depends on the version
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace hfb::layout {

inline constexpr std::size_t kDescriptorSize = 32;
inline constexpr std::size_t kImagesField = 8;
inline constexpr std::size_t kOpenMpEntriesField = 16;  // in the descriptor and in each image

inline constexpr std::uint16_t kSyclVersion = 1;
inline constexpr std::size_t kSyclCountField = 2;
inline constexpr std::size_t kSyclTargetField = 8;  // in each image

struct Image {
  std::size_t size;
  std::size_t range_field;  // the start pointer, which the end pointer follows
};

inline constexpr Image kOpenMpImage{32, 0};

struct SyclImageStart {
  std::uint16_t version;
  std::uint8_t kind, format;

  // Absent unless it is a SYCL image of a version that we know.
  std::optional<Image> layout() const {
    constexpr std::uint8_t kSyclKind = 4;
    if (kind != kSyclKind) return std::nullopt;
    switch (version) {
      case 1:
      case 2: return Image{96, 48};
      case 3: return Image{80, 32};
      default: return std::nullopt;
    }
  }
};

}  // namespace hfb::layout
