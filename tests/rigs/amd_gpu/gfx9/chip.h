// The members of the gfx9 family, as far as their instructions differ.
#pragma once

#include <optional>

#include "tests/rigs/amd_gpu/settings.h"

namespace hfb::sim::gfx9 {

// In this order, the chips that have an instruction are always neighbours.
enum class Chip : u8 { kGfx900, kGfx904, kGfx906, kGfx908, kGfx90a, kGfx942 };
constexpr u32 kChipCount = static_cast<u32>(Chip::kGfx942) + 1;

struct Chips {
  Chip first = Chip::kGfx900;
  Chip last = Chip::kGfx942;

  constexpr bool contain(Chip chip) const { return chip >= first && chip <= last; }
};

constexpr Chips kOnlyGfx900{.last = Chip::kGfx900};
constexpr Chips kUpToGfx908{.last = Chip::kGfx908};
constexpr Chips kUpToGfx90a{.last = Chip::kGfx90a};
constexpr Chips kFromGfx904{.first = Chip::kGfx904};
constexpr Chips kFromGfx906{.first = Chip::kGfx906};
constexpr Chips kFromGfx908{.first = Chip::kGfx908};
constexpr Chips kFromGfx90a{.first = Chip::kGfx90a};
constexpr Chips kFromGfx942{.first = Chip::kGfx942};

// Absent for a GPU whose code the interpreter does not execute.
inline std::optional<Chip> chip_of(const GpuModel& gpu) {
  switch (gpu.major << 8 | gpu.minor << 4 | gpu.stepping) {
    case 0x900:
    case 0x902:
    case 0x909:
    case 0x90c: return Chip::kGfx900;
    case 0x904: return Chip::kGfx904;
    case 0x906: return Chip::kGfx906;
    case 0x908: return Chip::kGfx908;
    case 0x90a: return Chip::kGfx90a;
    case 0x942: return Chip::kGfx942;
    default: return std::nullopt;
  }
}

inline bool can_execute(const GpuModel& gpu) { return chip_of(gpu).has_value(); }

}  // namespace hfb::sim::gfx9
