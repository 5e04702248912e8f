#include "tests/rigs/amd_gpu/gfx9/vector_operands.h"

#include <numeric>

namespace hfb::sim::gfx9 {
namespace {

// Masks are converted through this table because the host's vector unit may have no shift by a count for each element.
constexpr auto kBit = [] {
  std::array<u32, 32> table{};
  for (u32 i = 0; i < table.size(); ++i) table[i] = 1U << i;
  return table;
}();

// Gives `set` to the lanes in the mask, and zero to the others.
void expand_mask(u64 mask, u32 set, Lanes& lanes) {
  for (u32 i = 0; i < 32; ++i) lanes[i] = (static_cast<u32>(mask) & kBit[i]) != 0 ? set : 0;
  for (u32 i = 0; i < 32; ++i) lanes[32 + i] = (high_word(mask) & kBit[i]) != 0 ? set : 0;
}

u64 gather_mask(const Lanes& flags) {
  u32 low = 0;
  u32 high = 0;
  for (u32 i = 0; i < 32; ++i) {
    low |= flags[i] & kBit[i];
    high |= flags[32 + i] & kBit[i];
  }
  return u64{high} << 32 | low;
}

struct Field {
  explicit Field(Select select)
      : count(select < Select::kLowHalf ? 8 : 16), first(static_cast<u32>(select) % 4 * count) {}

  u32 count;
  u32 first;
};

// Room for a source that is not simply a vector register.
struct Buffer {
  Lanes low;
  Lanes high;
};

void modify_source(const VectorSource& source, Type type, Buffer& buffer) {
  if (source.select != Select::kWhole) {
    const Field field(source.select);
    for (u32& word : buffer.low) {
      word = source.sign_extend ? to_bits(bit_field(from_bits<i32>(word), field.first, field.count))
                                : bits(word, field.first, field.count);
    }
  }
  if (source.widen_half) {
    for (u32& word : buffer.low) word = to_bits(static_cast<float>(from_bits<Half>(word)));
  }
  const u32 sign = type.size == 2 ? 0x8000 : 0x8000'0000;
  const u32 keep = source.absolute ? ~sign : ~0U;
  const u32 flip = source.negate ? sign : 0;
  for (u32& word : type.size == 8 ? buffer.high : buffer.low) word = (word & keep) ^ flip;
}

LaneSource read_source(const Wave& wave, const VectorSource& source, Type type, Buffer& buffer) {
  const bool is_modified = source.select != Select::kWhole || source.absolute || source.negate;
  if (type.kind == Type::kLaneId) {
    std::iota(buffer.low.begin(), buffer.low.end(), 0);
  } else if (type.kind == Type::kLaneFlag) {
    expand_mask(wave.scalar(source.code, kTypeOf<u64>), 1, buffer.low);
  } else if (source.code >= kFirstVgpr) {
    const Lanes* registers = &wave.vgpr[source.code - kFirstVgpr];
    if (!is_modified) return {registers, registers + 1};
    buffer = {registers[0], registers[1]};
    modify_source(source, type, buffer);
  } else {
    const u64 value = wave.scalar(source.code, source.widen_half ? kTypeOf<Half> : type);
    buffer.low.fill(static_cast<u32>(value));
    if (type.size == 8) buffer.high.fill(high_word(value));
    if (is_modified) modify_source(source, type, buffer);
  }
  return {&buffer.low, &buffer.high};
}

constexpr u32 kRowBroadcast = 0x150;  // row_newbcast, plus the column

// The lane that `lane` reads from. It is kLanes or more if there is none.
u32 dpp_source(u32 control, u32 lane) {
  const u32 row = lane - lane % 16;
  const u32 column = lane % 16;
  const u32 count = control % 16;
  if (control < 0x100) return lane - lane % 4 + bits(control, lane % 4 * 2, 2);  // quad_perm
  if (control < 0x110) return column + count < 16 ? lane + count : kLanes;       // row_shl
  if (control < 0x120) return column >= count ? lane - count : kLanes;           // row_shr
  if (control < 0x130) return row + (column - count) % 16;                       // row_ror
  if (control - count == kRowBroadcast) return row + count;
  switch (control) {
    case 0x130: return lane + 1;                 // wave_shl
    case 0x134: return (lane + 1) % kLanes;      // wave_rol
    case 0x138: return lane - 1;                 // wave_shr
    case 0x13c: return (lane - 1) % kLanes;      // wave_ror
    case 0x140: return lane ^ 15;                // row_mirror
    case 0x141: return lane ^ 7;                 // row_half_mirror
    case 0x142: return row - 1;                  // row_bcast:15
    case 0x143: return lane < 32 ? kLanes : 31;  // row_bcast:31
    default: throw UnknownInstruction{};
  }
}

// Returns the lanes that take part.
u64 apply_dpp(const Dpp& dpp, u64 exec, const Lanes& from, Lanes& to) {
  u64 lanes = 0;
  for (u32 lane = 0; lane < kLanes; ++lane) {
    const u32 other = dpp_source(dpp.control, lane);
    const bool has_source = other < kLanes && bits(exec, other, 1) != 0;
    to[lane] = has_source ? from[other] : 0;
    const bool enabled = bits(dpp.row_mask, lane / 16, 1) != 0 && bits(dpp.bank_mask, lane / 4 % 4, 1) != 0;
    lanes |= u64{enabled && (has_source || dpp.zero_fill)} << lane;
  }
  return lanes & exec;
}

template <class T>
void modify_result(const VectorInstruction& instruction, LaneResults& results) {
  constexpr std::array kFactors{1.0, 2.0, 4.0, 0.5};
  for (u32 lane = 0; lane < kLanes; ++lane) {
    const u64 high = sizeof(T) == 8 ? results.high[lane] : 0;
    double value =
        static_cast<double>(from_bits<T>(high << 32 | results.low[lane])) * kFactors[instruction.output_modifier];
    if (instruction.clamp) value = value > 0 ? std::min(value, 1.0) : 0;
    const u64 word = to_bits(static_cast<T>(value));
    results.low[lane] = static_cast<u32>(word);
    results.high[lane] = high_word(word);
  }
}

void place_in_part(const VectorInstruction& instruction, const Lanes& old, Lanes& values) {
  const Field field(instruction.destination_select);
  const u32 mask = bit_mask<u32>(field.count, field.first);
  for (u32 lane = 0; lane < kLanes; ++lane) {
    const u32 placed = to_bits(bit_field(from_bits<i32>(values[lane]), 0, field.count)) << field.first;
    values[lane] = instruction.rest == Rest::kSignExtend ? placed : placed & mask;
    if (instruction.rest == Rest::kPreserve) values[lane] |= old[lane] & ~mask;
  }
}

void write_lanes(Lanes& __restrict to, const Lanes& from, u64 lanes) {
  if (lanes == ~u64{0}) {
    to = from;
    return;
  }
  Lanes mask;
  expand_mask(lanes, ~0U, mask);
  for (u32 lane = 0; lane < kLanes; ++lane) to[lane] ^= (to[lane] ^ from[lane]) & mask[lane];
}

}  // namespace

u64 compute(const Wave& wave, const VectorOperation& operation, const VectorInstruction& instruction,
            LaneResults& results) {
  std::array<Buffer, kMaxSources> buffers;
  LaneSources sources{};
  for (u32 i = 0; i < kMaxSources && operation.sources[i].kind != Type::kNone; ++i) {
    sources[i] = read_source(wave, instruction.sources[i], operation.sources[i], buffers[i]);
  }
  u64 lanes = wave.exec();
  Buffer moved;
  if (instruction.dpp) {
    if (instruction.dpp->control >= kRowBroadcast) wave.require(kFromGfx90a);
    if (operation.sources[0].size == 8) apply_dpp(*instruction.dpp, lanes, *sources[0].high, moved.high);
    lanes = apply_dpp(*instruction.dpp, lanes, *sources[0].low, moved.low);
    sources[0] = {&moved.low, &moved.high};
  }
  operation.compute(sources, results);

  if (operation.result.kind == Type::kFloat && (instruction.clamp || instruction.output_modifier != 0)) {
    if (operation.result.size == 2) modify_result<Half>(instruction, results);
    if (operation.result.size == 4) modify_result<float>(instruction, results);
    if (operation.result.size == 8) modify_result<double>(instruction, results);
  }
  return lanes;
}

void write_back(Wave& wave, const VectorOperation& operation, const VectorInstruction& instruction,
                LaneResults& results, u64 lanes) {
  if (operation.result.kind != Type::kNone) {
    Lanes* registers = &wave.vgpr[instruction.destination];
    if (instruction.destination_select != Select::kWhole) place_in_part(instruction, registers[0], results.low);
    write_lanes(registers[0], results.low, lanes);
    if (operation.result.size == 8) write_lanes(registers[1], results.high, lanes);
  }
  if (operation.has_flags) {
    const u64 mask = gather_mask(results.flags) & lanes;
    wave.set_pair(instruction.flag_destination, mask);
    if (operation.form == VectorOperation::Form::kWritesExec) wave.set_pair(kExec, mask);
  }
}

}  // namespace hfb::sim::gfx9
