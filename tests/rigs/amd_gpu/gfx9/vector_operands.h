// A vector ALU instruction in the one form that every encoding is decoded to, and its execution.
#pragma once

#include <optional>

#include "tests/rigs/amd_gpu/gfx9/vector_operation.h"

namespace hfb::sim::gfx9 {

// A part of a register, numbered as SDWA does. Values 0 to 3 are the bytes.
enum class Select : u8 { kLowHalf = 4, kHighHalf = 5, kWhole = 6 };

// What becomes of the destination's bits outside the selected part, numbered as SDWA does.
enum class Rest : u8 { kZero, kSignExtend, kPreserve };

struct VectorSource {
  u32 code = kVcc;
  Select select = Select::kWhole;
  bool sign_extend = false;
  bool absolute = false;
  bool negate = false;
  bool widen_half = false;  // a float that is given in half precision
};

// Takes the first source from another lane.
struct Dpp {
  u32 control;
  bool zero_fill;  // a lane without a source reads zero, instead of being left alone
  u32 bank_mask;
  u32 row_mask;
};

struct VectorInstruction {
  std::array<VectorSource, kMaxSources> sources;
  u32 destination = 0;
  u32 flag_destination = kVcc;
  Select destination_select = Select::kWhole;
  Rest rest = Rest::kZero;
  u32 output_modifier = 0;
  bool clamp = false;
  std::optional<Dpp> dpp;
};

// Computes all lanes, and returns the mask of those that are to be written.
u64 compute(const Wave& wave, const VectorOperation& operation, const VectorInstruction& instruction,
            LaneResults& results);

void write_back(Wave& wave, const VectorOperation& operation, const VectorInstruction& instruction,
                LaneResults& results, u64 lanes);

}  // namespace hfb::sim::gfx9
