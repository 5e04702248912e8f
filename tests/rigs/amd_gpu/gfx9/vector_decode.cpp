// The encodings of the vector ALU: VOP1, VOP2 and VOPC with their SDWA and DPP words, VOP3, and VOP3P.
#include "tests/rigs/amd_gpu/gfx9/interpreter.h"
#include "tests/rigs/amd_gpu/gfx9/vector_operands.h"

namespace hfb::sim::gfx9 {
namespace {

using Form = VectorOperation::Form;

// Opcodes that do not fit the table, as they are not a function of each lane.
constexpr u32 kNop = 320;
constexpr u32 kReadFirstLane = 322;
constexpr u32 kSwap = 401;
constexpr u32 kReadLane = 649;
constexpr u32 kWriteLane = 650;

// 16-bit opcodes from here on are new in gfx9, and write only their half of the register.
constexpr u32 kFirstHalfWriter = 497;

constexpr u32 kFmaMix = 928;
constexpr u32 kFmaMixHigh = 930;

// For each v_pk_* opcode, the 16-bit opcode that it applies to both halves.
constexpr std::array<u32, 19> kPacked{517, 297, 670, 671, 298, 299, 300, 304, 306, 516,
                                      294, 295, 303, 305, 518, 287, 290, 302, 301};

// The same for the v_pk_* opcodes on pairs of registers.
constexpr u32 kFirstPaired = 944;
constexpr std::array<u32, 4> kPaired{459, 261, 257, 321};
constexpr u32 kPairedMove = 947;

// From here on every opcode belongs to the matrix unit, but for the two that move accumulation registers.
constexpr u32 kFirstMatrix = 958;
constexpr u32 kReadAgpr = 984;
constexpr u32 kWriteAgpr = 985;

struct Table : VectorTable {
  Table() {
    add_integer_operations(*this);
    add_float_operations(*this);
    add_comparisons(*this);
  }
};

bool flag(u32 word, u32 position) { return bits(word, position, 1) != 0; }

Select half(bool high) { return high ? Select::kHighHalf : Select::kLowHalf; }

const VectorOperation& look_up(const Wave& wave, u32 opcode, bool clamp) {
  const VectorOperation& operation = the<Table>().find(wave.chip, opcode);
  const bool is_integer = operation.result.kind == Type::kUnsigned || operation.result.kind == Type::kSigned;
  return clamp && is_integer ? the<Table>().find(wave.chip, kClamped + opcode) : operation;
}

bool execute_irregular(Wave& wave, u32 opcode, const VectorInstruction& instruction) {
  const auto scalar = [&](u32 source) {
    return static_cast<u32>(wave.scalar(instruction.sources[source].code, kTypeOf<u32>));
  };
  const auto vector = [&]() -> Lanes& { return wave.vgpr[instruction.sources[0].code % kFirstVgpr]; };
  const u32 destination = instruction.destination;
  switch (opcode) {
    case kNop: return true;
    case kReadFirstLane:
      wave.sgpr.at(destination) = vector()[to_bits(std::countr_zero(wave.exec())) % kLanes];
      return true;
    case kReadLane: wave.sgpr.at(destination) = vector()[scalar(1) % kLanes]; return true;
    case kWriteLane: wave.vgpr[destination][scalar(1) % kLanes] = scalar(0); return true;
    case kSwap:
      for_each_lane(wave.exec(), [&](u32 lane) { std::swap(wave.vgpr[destination][lane], vector()[lane]); });
      return true;
    default: return false;
  }
}

void apply_vgpr_index(const Wave& wave, VectorInstruction& instruction) {
  const u32 index = bits(wave.sgpr[kM0], 0, 8);
  for (u32 i = 0; i < kMaxSources; ++i) {
    u32& code = instruction.sources[i].code;
    if (code >= kFirstVgpr && flag(wave.sgpr[kM0], 12 + i)) code = kFirstVgpr + (code + index) % kFirstVgpr;
  }
  if (flag(wave.sgpr[kM0], 15)) instruction.destination = (instruction.destination + index) % kFirstVgpr;
}

void execute(Wave& wave, const VectorOperation& operation, VectorInstruction& instruction) {
  if (operation.form == Form::kAccumulates) instruction.sources[2] = {kFirstVgpr + instruction.destination};
  if (wave.indexes_vgprs) apply_vgpr_index(wave, instruction);
  if (operation.form == Form::kFromAgpr || operation.form == Form::kBetweenAgprs) {
    instruction.sources[0].code += wave.first_agpr;
  }
  if (operation.form == Form::kToAgpr || operation.form == Form::kBetweenAgprs) {
    instruction.destination += wave.first_agpr;
  }
  LaneResults results;
  write_back(wave, operation, instruction, results, compute(wave, operation, instruction, results));
}

void decode_sdwa(u32 word, bool is_comparison, VectorInstruction& instruction) {
  instruction.sources[0].code = kFirstVgpr + bits(word, 0, 8);
  for (u32 i = 0; i < 2; ++i) {
    const u32 fields = bits(word, 16 + 8 * i, 8);
    VectorSource& source = instruction.sources[i];
    if (flag(fields, 7)) source.code %= kFirstVgpr;
    source.select = static_cast<Select>(bits(fields, 0, 3));
    source.sign_extend = flag(fields, 3);
    source.negate = flag(fields, 4);
    source.absolute = flag(fields, 5);
  }
  if (is_comparison) {
    if (flag(word, 15)) instruction.flag_destination = bits(word, 8, 7);
    return;
  }
  instruction.destination_select = static_cast<Select>(bits(word, 8, 3));
  instruction.rest = static_cast<Rest>(bits(word, 11, 2));
  instruction.clamp = flag(word, 13);
  instruction.output_modifier = bits(word, 14, 2);
}

void decode_dpp(u32 word, VectorInstruction& instruction) {
  instruction.sources[0].code = kFirstVgpr + bits(word, 0, 8);
  for (u32 i = 0; i < 2; ++i) {
    instruction.sources[i].negate = flag(word, 20 + 2 * i);
    instruction.sources[i].absolute = flag(word, 21 + 2 * i);
  }
  instruction.dpp = {bits(word, 8, 9), flag(word, 19), bits(word, 24, 4), bits(word, 28, 4)};
}

// VOP3P has two sets of selects and negations, the second for the high half.
void execute_vop3p(Wave& wave, u32 opcode, u32 word, u32 second, VectorInstruction& instruction) {
  const u32 low_selects = bits(word, 11, 3);
  const u32 high_selects = bits(second, 27, 2) | bits(word, 14, 1) << 2;
  const u32 high_negations = bits(word, 8, 3);

  if (opcode - kVop3p < kPacked.size()) {
    const VectorOperation& operation = look_up(wave, kPacked[opcode - kVop3p], instruction.clamp);
    VectorInstruction high = instruction;
    for (u32 i = 0; i < kMaxSources; ++i) {
      instruction.sources[i].select = half(flag(low_selects, i));
      high.sources[i].select = half(flag(high_selects, i));
      high.sources[i].negate = flag(high_negations, i);
    }
    LaneResults results;
    LaneResults high_results;
    compute(wave, operation, instruction, results);
    compute(wave, operation, high, high_results);
    for (u32 lane = 0; lane < kLanes; ++lane) results.low[lane] |= high_results.low[lane] << 16;
    return write_back(wave, operation, instruction, results, wave.exec());
  }

  if (opcode - kFirstPaired < kPaired.size()) {
    wave.require(kFromGfx90a);
    const VectorOperation& operation = look_up(wave, kPaired[opcode - kFirstPaired], instruction.clamp);
    VectorInstruction high = instruction;
    ++high.destination;
    for (u32 i = 0; i < kMaxSources; ++i) {
      const u32 code = instruction.sources[i].code;
      const bool is_register = code <= kExec || code >= kFirstVgpr;
      if (is_register) instruction.sources[i].code += bits(low_selects, i, 1);
      if (is_register) high.sources[i].code += bits(high_selects, i, 1);
      high.sources[i].negate = flag(high_negations, i);
    }
    if (opcode == kPairedMove) high.sources[0] = instruction.sources[1];
    LaneResults results;
    LaneResults high_results;
    compute(wave, operation, instruction, results);
    compute(wave, operation, high, high_results);
    write_back(wave, operation, instruction, results, wave.exec());
    return write_back(wave, operation, high, high_results, wave.exec());
  }

  if (opcode >= kFirstMatrix && opcode != kReadAgpr && opcode != kWriteAgpr) {
    wave.require(kFromGfx908);
    throw UnknownInstruction{"the matrix unit is not simulated"};
  }

  // The mixed-precision opcodes give the second set another meaning: which sources are halves, and absolute value.
  if (opcode >= kFmaMix && opcode <= kFmaMixHigh) {
    for (u32 i = 0; i < kMaxSources; ++i) {
      VectorSource& source = instruction.sources[i];
      source.absolute = flag(high_negations, i);
      source.widen_half = flag(high_selects, i);
      if (source.widen_half) source.select = half(flag(low_selects, i));
    }
    if (opcode != kFmaMix) instruction.destination_select = half(opcode == kFmaMixHigh);
    instruction.rest = Rest::kPreserve;
  } else if (low_selects != 0 || high_selects != 0b111 || high_negations != 0 || bits(second, 29, 2) != 0) {
    throw UnknownInstruction{};
  }
  execute(wave, look_up(wave, opcode, instruction.clamp), instruction);
}

}  // namespace

void execute_vop32(Wave& wave, u32 word) {
  constexpr u32 kVopcPrefix = 0x3e;
  constexpr u32 kVop1Prefix = 0x3f;
  constexpr u32 kSdwaFollows = 249;
  constexpr u32 kDppFollows = 250;

  const u32 prefix = bits(word, 25, 6);
  const u32 opcode = prefix == kVop1Prefix   ? kVop1 + bits(word, 9, 8)
                     : prefix == kVopcPrefix ? bits(word, 17, 8)
                                             : kVop2 + prefix;
  VectorInstruction instruction;
  instruction.destination = bits(word, 17, 8);
  instruction.sources[0].code = bits(word, 0, 9);
  instruction.sources[1].code = kFirstVgpr + bits(word, 9, 8);
  switch (instruction.sources[0].code) {
    case kSdwaFollows: decode_sdwa(wave.fetch_word(), prefix == kVopcPrefix, instruction); break;
    case kDppFollows: decode_dpp(wave.fetch_word(), instruction); break;
    case kLiteral: wave.literal = wave.fetch_word(); break;
    default: break;
  }
  if (execute_irregular(wave, opcode, instruction)) return;

  const VectorOperation& operation = look_up(wave, opcode, instruction.clamp);
  if (operation.form == Form::kLiteralSecond || operation.form == Form::kLiteralThird) {
    if (instruction.sources[0].code != kLiteral) wave.literal = wave.fetch_word();
    instruction.sources[2].code = kLiteral;
    if (operation.form == Form::kLiteralSecond) std::swap(instruction.sources[1], instruction.sources[2]);
  }
  execute(wave, operation, instruction);
}

void execute_vop3(Wave& wave, u32 word) {
  const u32 second = wave.fetch_word();
  const u32 opcode = bits(word, 16, 10);
  VectorInstruction instruction;
  instruction.destination = bits(word, 0, 8);
  instruction.clamp = flag(word, 15);
  for (u32 i = 0; i < kMaxSources; ++i) {
    instruction.sources[i].code = bits(second, 9 * i, 9);
    instruction.sources[i].negate = flag(second, 29 + i);
  }
  if (opcode >= kVop3p) return execute_vop3p(wave, opcode, word, second, instruction);
  if (execute_irregular(wave, opcode, instruction)) return;

  const VectorOperation& operation = look_up(wave, opcode, instruction.clamp);
  const bool is_comparison = operation.result.kind == Type::kNone;
  instruction.output_modifier = bits(second, 27, 2);
  if (operation.has_flags) instruction.flag_destination = bits(word, is_comparison ? 0 : 8, 7);
  // An opcode with two destinations names the second where others have these fields.
  if (is_comparison || !operation.has_flags) {
    for (u32 i = 0; i < kMaxSources; ++i) {
      instruction.sources[i].absolute = flag(word, 8 + i);
      if (flag(word, 11 + i)) instruction.sources[i].select = Select::kHighHalf;
    }
    if (operation.result.size == 2 && opcode >= kFirstHalfWriter) {
      instruction.destination_select = half(flag(word, 14));
      instruction.rest = Rest::kPreserve;
    }
  }
  execute(wave, operation, instruction);
}

}  // namespace hfb::sim::gfx9
