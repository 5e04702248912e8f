// What a vector ALU opcode computes. It is written as a lambda for one lane, whose signature gives the types of the
// operands. Encodings, modifiers and the EXEC mask are dealt with elsewhere, once for all.
#pragma once

#include <utility>

#include "tests/rigs/amd_gpu/gfx9/arithmetic.h"
#include "tests/rigs/amd_gpu/gfx9/opcode_table.h"

namespace hfb::sim::gfx9 {

// A source that is this lane's bit of a mask. It is VCC unless the instruction names another.
struct Flag {
  u32 value;
};
// A source that is the lane's number.
struct LaneId {
  u32 value;
};
// A result with a bit for a mask, such as a carry. A comparison returns just a bool.
template <class T>
struct Flagged {
  T value;
  bool flag;
};

template <>
inline constexpr Type kTypeOf<Flag>{Type::kLaneFlag, 4};
template <>
inline constexpr Type kTypeOf<LaneId>{Type::kLaneId, 4};
template <>
inline constexpr Type kTypeOf<bool>{};
template <class T>
inline constexpr Type kTypeOf<Flagged<T>> = kTypeOf<T>;

constexpr u32 kMaxSources = 3;

// Borrowed lanes. `high` is set for 64-bit types only.
struct LaneSource {
  const Lanes* low;
  const Lanes* high;
};
using LaneSources = std::array<LaneSource, kMaxSources>;

struct LaneResults {
  Lanes low;
  Lanes high;
  Lanes flags;  // all ones or zero
};

struct VectorOperation {
  // Ways in which an opcode departs from the usual use of its fields.
  enum class Form : u8 {
    kPlain,
    kAccumulates,    // the destination is also the third source
    kLiteralSecond,  // a literal follows, and is the second of three sources
    kLiteralThird,
    kWritesExec,
    kFromAgpr,  // the source is an accumulation register
    kToAgpr,
    kBetweenAgprs,
  };

  VectorOperation() = default;
  template <class Lambda>
  VectorOperation(Lambda, Form special = Form::kPlain) : VectorOperation(&Lambda::operator()) {
    form = special;
  }

  // Computes every lane, active or not, so that the loop can be vectorised.
  void (*compute)(const LaneSources&, LaneResults&) = nullptr;
  std::array<Type, kMaxSources> sources;
  Type result;
  bool has_flags = false;
  Form form = Form::kPlain;

 private:
  template <class Lambda, class Result, class... Sources>
  explicit VectorOperation(Result (Lambda::*)(Sources...) const)
      : compute([](const LaneSources& in, LaneResults& out) {
          compute_lanes<Lambda, Sources...>(in, out, std::index_sequence_for<Sources...>{});
        }),
        sources{kTypeOf<Sources>...},
        result(kTypeOf<Result>),
        has_flags(std::is_same_v<Result, bool> || std::is_class_v<Result>) {}

  template <class Lambda, class... Sources, std::size_t... kIndex>
  static void compute_lanes(LaneSources in, LaneResults& __restrict out, std::index_sequence<kIndex...>) {
    for (u32 lane = 0; lane < kLanes; ++lane) put(out, lane, Lambda{}(get<Sources>(in[kIndex], lane)...));
  }

  template <class T>
  static T get(LaneSource source, u32 lane) {
    if constexpr (sizeof(T) == 8) {
      return from_bits<T>(u64{(*source.high)[lane]} << 32 | (*source.low)[lane]);
    } else {
      return from_bits<T>((*source.low)[lane]);
    }
  }

  template <class T>
  static void put(LaneResults& out, u32 lane, T value) {
    if constexpr (std::is_same_v<T, bool>) {
      out.flags[lane] = value ? ~0U : 0;
    } else if constexpr (std::is_class_v<T>) {
      put(out, lane, value.value);
      put(out, lane, value.flag);
    } else {
      out.low[lane] = static_cast<u32>(to_bits(value));
      if constexpr (sizeof(T) == 8) out.high[lane] = high_word(to_bits(value));
    }
  }
};

// Opcodes are numbered as in the VOP3 encoding, where the shorter encodings start at these.
constexpr u32 kVop2 = 256;
constexpr u32 kVop1 = 320;
constexpr u32 kVop3p = 896;
// Added to an integer opcode, this gives the saturating form that the clamp bit selects.
constexpr u32 kClamped = 1024;

using VectorTable = OpcodeTable<VectorOperation, 2 * kClamped>;

void add_integer_operations(VectorTable& table);
void add_float_operations(VectorTable& table);
void add_comparisons(VectorTable& table);

}  // namespace hfb::sim::gfx9
