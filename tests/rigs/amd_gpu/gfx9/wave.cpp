#include "tests/rigs/amd_gpu/gfx9/wave.h"

#include "tests/rigs/amd_gpu/gfx9/arithmetic.h"

namespace hfb::sim::gfx9 {
namespace {

constexpr u32 kZero = 128;
constexpr u32 kSixtyFour = 192;
constexpr u32 kMinusSixteen = 208;
constexpr u32 kSharedBase = 235;
constexpr u32 kPrivateBase = 237;
constexpr u32 kFirstFloat = 240;
constexpr u32 kVccIsZero = 251;
constexpr u32 kExecIsZero = 252;
constexpr u32 kScc = 253;

// The last is 1/(2 pi).
constexpr std::array kFloats{0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0, 0x1.45f306dc9c882p-3};

}  // namespace

u64 Wave::constant(u32 code, Type type) const {
  if (code <= kSixtyFour) return code - kZero;
  if (code <= kMinusSixteen) return u64{kSixtyFour} - code;
  if (code - kFirstFloat < kFloats.size()) {
    const double value = kFloats[code - kFirstFloat];
    if (type.size == 2) return to_bits(static_cast<Half>(value));
    return type.size == 8 ? to_bits(value) : to_bits(static_cast<float>(value));
  }
  switch (code) {
    case kLiteral:
      if (type.size == 8 && type.kind == Type::kFloat) return u64{literal} << 32;
      return type.kind == Type::kSigned ? static_cast<u64>(static_cast<i32>(literal)) : literal;
    case kSharedBase: return kLdsAperture;
    case kPrivateBase: return kPrivateAperture;
    case kVccIsZero: return pair(kVcc) == 0;
    case kExecIsZero: return exec() == 0;
    case kScc: return scc;
    default: throw UnknownInstruction{};
  }
}

void Wave::find_code() {
  const Window* window = memory.window(pc, sizeof(u32));
  if (!window) throw MemoryFault{pc, Access::kRead};
  code_window = *window;
}

}  // namespace hfb::sim::gfx9
