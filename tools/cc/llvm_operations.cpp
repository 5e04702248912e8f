#include "tools/cc/llvm_passes.h"

#include <set>

#include "tools/cc/llvm_ir.h"

namespace hfb::tool::cc {
namespace ir {
namespace {

// Reverses the order of the groups of `unit` bits, one word at a time.
Value reversed(Code& code, const Value& value, unsigned unit) {
  const unsigned bits = value.type.bits(), word_bits = container_bits(bits);
  const unsigned padded = (bits + word_bits - 1) / word_bits * word_bits;
  const Value whole = code.resize(value, padded);
  Value result = constant(whole.type, 0);
  for (unsigned low = 0; low < padded; low += word_bits) {
    Value word = code.resize(code.binary("lshr", whole, low), word_bits);
    for (unsigned step = unit; step < word_bits; step *= 2) {
      // `step` ones and `step` zeros by turns.
      const auto mask = static_cast<std::int64_t>((~0ull >> (kWordBits - word_bits)) / ((1ull << step) + 1));
      const Value up = code.binary("shl", code.binary("and", word, mask), step);
      word = code.binary("or", up, code.binary("and", code.binary("lshr", word, step), mask));
    }
    result = code.binary("or", result, code.binary("shl", code.resize(word, padded), padded - word_bits - low));
  }
  return code.resize(code.binary("lshr", result, padded - bits), bits);
}

Value ones_in(Code& code, const Value& value) {
  const unsigned bits = value.type.bits();
  const Type type = value.type.with_bits(container_bits(bits));
  const std::string suffix = type.lanes == 0 ? type.element : concat('v', type.lanes, type.element);
  Value sum = constant(type, 0);
  for (unsigned low = 0; low < bits; low += kWordBits) {
    const Value word = code.resize(code.binary("lshr", value, low), type.bits());
    const Value ones = code.emit(type, concat("call ", type.text(), " @llvm.ctpop.", suffix, '(', word.text(), ')'));
    sum = code.binary("add", sum, ones);
  }
  return code.resize(sum, bits);
}

Value leading_zeros(Code& code, Value value) {
  for (unsigned step = 1; step < value.type.bits(); step *= 2) {
    value = code.binary("or", value, code.binary("lshr", value, step));
  }
  return ones_in(code, code.binary("xor", value, -1));
}

Value trailing_zeros(Code& code, const Value& value) {
  const Value inverse = code.binary("xor", value, -1);
  return ones_in(code, code.binary("and", inverse, code.binary("sub", value, 1)));
}

Value negated_if(Code& code, const Value& condition, const Value& value) {
  return code.select(condition, code.binary("sub", constant(value.type, 0), value), value);
}

Value magnitude(Code& code, const Value& value) { return negated_if(code, code.compare("slt", value, 0), value); }

Value funnel_shift(Code& code, bool left, const Value& high, const Value& low, const Value& amount) {
  const unsigned bits = high.type.bits();
  const Value near = code.binary("urem", amount, bits);
  // The other half moves in two steps, since a shift by the whole width is undefined.
  const Value far = code.binary("sub", constant(near.type, bits - 1), near);
  const Value up = code.binary("shl", left ? high : code.binary("shl", high, 1), left ? near : far);
  return code.binary("or", up, code.binary("lshr", left ? code.binary("lshr", low, 1) : low, left ? far : near));
}

struct Checked {
  Value exact, wrapped, overflows;
};

// `name` is such as "sadd" or "umul".
Checked checked(Code& code, std::string_view name, const Value& a, const Value& b) {
  const bool is_signed = name.starts_with('s');
  const unsigned bits = a.type.bits(), enough = name.ends_with("mul") ? 2 * bits : bits + 1;
  const Value left = code.resize(a, enough, is_signed);
  const Value exact = code.binary(name.substr(1), left, code.resize(b, enough, is_signed));
  const Value wrapped = code.resize(exact, bits);
  return {exact, wrapped, code.compare("ne", exact, code.resize(wrapped, enough, is_signed))};
}

Value saturated(Code& code, std::string_view name, const Value& a, const Value& b) {
  const Checked result = checked(code, name, a, b);
  Value limit = constant(a.type, name == "usub" ? 0 : -1);
  if (name.starts_with('s')) {
    const Value largest = code.binary("lshr", limit, 1);
    const Value smallest = code.binary("xor", largest, -1);
    limit = code.select(code.compare("slt", result.exact, 0), smallest, largest);
  }
  return code.select(result.overflows, limit, result.wrapped);
}

// `classes` has a bit for a signalling NaN, one for a quiet NaN, and one for each class from -infinity up to infinity.
Value is_in_classes(Code& code, const Value& number, const Value& classes) {
  const bool is_double = number.type.element == "double";
  const unsigned bits = is_double ? 64 : 32;
  const std::int64_t least_normal = std::int64_t{1} << (is_double ? 52 : 23);
  const std::int64_t unsigned_part = is_double ? INT64_MAX : INT32_MAX;
  const std::int64_t infinity = unsigned_part & -least_normal;
  const Value word = code.cast("bitcast", number, number.type.with_bits(bits));
  const Value magnitude = code.binary("and", word, unsigned_part);
  const auto reaches = [&](std::int64_t bound) { return code.resize(code.compare("uge", magnitude, bound), 32); };
  constexpr std::int64_t kPositiveZero = 6;
  const Value steps = code.binary("add", code.binary("add", reaches(1), reaches(least_normal)), reaches(infinity));
  const Value ordered =
      code.select(code.compare("slt", word, 0), code.binary("sub", constant(steps.type, kPositiveZero - 1), steps),
                  code.binary("add", steps, kPositiveZero));
  const Value place =
      code.select(code.compare("ugt", magnitude, infinity), reaches(infinity + least_normal / 2), ordered);
  const Value bit = code.binary("shl", constant(place.type, 1), place);
  const Value wanted = {bit.type, bit.type.lanes ? concat("splat (", classes.text(), ')') : classes.name};
  return code.compare("ne", code.binary("and", bit, wanted), 0);
}

std::optional<Value> expand_intrinsic(Code& code, const Instruction& call) {
  const std::vector<std::string_view> parts = split(call.detail, '.');
  const Value& a = call.operands.front();
  if (call.detail.starts_with("llvm.is.fpclass.") && is_one_of(a.type.element, {"float", "double"})) {
    return is_in_classes(code, a, call.operands.back());
  }
  if (parts.size() < 3 || a.type.bits() == 0 || a.type.bits() > kWidestBits) return std::nullopt;
  const std::string_view name = parts[1];
  const Value& b = call.operands[call.operands.size() > 1 ? 1 : 0];
  const auto order = [&](const char* relation) { return code.compare(concat(name.substr(0, 1), relation), a, b); };

  if (name == "bitreverse") return reversed(code, a, 1);
  if (name == "bswap") return reversed(code, a, 8);
  if (is_one_of(name, {"scmp", "ucmp"})) {
    const Value above = code.resize(order("gt"), call.type.bits());
    return code.binary("sub", above, code.resize(order("lt"), call.type.bits()));
  }
  if (parts[2] == "with" && !name.empty()) {
    const Checked result = checked(code, name, a, b);
    const Value half =
        code.emit(call.type, concat("insertvalue ", call.type.text(), " undef, ", result.wrapped.text(), ", 0"));
    return code.emit(call.type, concat("insertvalue ", half.text(), ", ", result.overflows.text(), ", 1"));
  }

  if (!a.type.is_odd()) return std::nullopt;
  if (name == "ctpop") return ones_in(code, a);
  if (name == "ctlz") return leading_zeros(code, a);
  if (name == "cttz") return trailing_zeros(code, a);
  if (name == "abs") return magnitude(code, a);
  if (is_one_of(name, {"smin", "umin"})) return code.select(order("lt"), a, b);
  if (is_one_of(name, {"smax", "umax"})) return code.select(order("gt"), a, b);
  if (is_one_of(name, {"fshl", "fshr"})) return funnel_shift(code, name == "fshl", a, b, call.operands.back());
  if (is_one_of(name, {"sadd", "ssub", "uadd", "usub"})) return saturated(code, name, a, b);
  return std::nullopt;
}

std::string divider_name(unsigned bits) { return concat("@__hfb_divide_", bits); }

// Long division, one bit at a time. The quotient moves into `low` as the dividend moves out of it.
std::string divider(unsigned bits) {
  constexpr std::string_view kBody = R"((T %dividend, T %divisor) {
start:
  br label %step
step:
  %left = phi i32 [ N, %start ], [ %next.left, %step ]
  %high = phi T [ 0, %start ], [ %next.high, %step ]
  %low = phi T [ %dividend, %start ], [ %next.low, %step ]
  %top = icmp slt T %low, 0
  %top.bit = zext i1 %top to T
  %doubled = shl T %high, 1
  %rest = or T %doubled, %top.bit
  %fits = icmp uge T %rest, %divisor
  %reduced = sub T %rest, %divisor
  %next.high = select i1 %fits, T %reduced, T %rest
  %digit = zext i1 %fits to T
  %moved = shl T %low, 1
  %next.low = or T %moved, %digit
  %next.left = sub i32 %left, 1
  %done = icmp eq i32 %next.left, 0
  br i1 %done, label %end, label %step
end:
  ret T %next.low
}
)";
  std::string text = concat("define internal spir_func i", bits, ' ', divider_name(bits));
  for (const char letter : kBody)
    text += letter == 'T' ? concat('i', bits) : letter == 'N' ? concat(bits) : concat(letter);
  return text;
}

Value divided(Code& code, std::string_view opcode, const Value& a, const Value& b) {
  const bool is_signed = opcode.starts_with('s');
  const Value dividend = is_signed ? magnitude(code, a) : a;
  const Value divisor = is_signed ? magnitude(code, b) : b;
  Value quotient = code.emit(a.type, concat("call spir_func ", a.type.text(), ' ', divider_name(a.type.bits()), '(',
                                            dividend.text(), ", ", divisor.text(), ')'));
  if (is_signed) quotient = negated_if(code, code.compare("slt", code.binary("xor", a, b), 0), quotient);
  return opcode.ends_with("div") ? quotient : code.binary("sub", a, code.binary("mul", quotient, b));
}

// Whether a type's bits are laid out as no SPIR-V type's are. A Boolean has no bits there.
bool is_packed(const Type& type) { return type.is_odd() || (type.bits() == 1 && type.lanes > 0); }

unsigned lane_bits(const Type& type) {
  if (type.bits() != 0) return type.bits();
  return type.element == "double" ? 64 : type.element == "float" ? 32 : 16;
}

Type integer_as_large_as(const Type& type) { return Type::integer(lane_bits(type) * std::max(type.lanes, 1u)); }

Value to_bits(Code& code, const Value& value) {
  const Type type = integer_as_large_as(value.type);
  if (value.type.lanes == 0) return code.cast("bitcast", value, type);
  Value bits = constant(type, 0);
  for (unsigned i = 0; i < value.type.lanes; ++i) {
    const Value lane = code.resize(to_bits(code, code.lane(value, i)), type.bits());
    bits = code.binary("or", bits, code.binary("shl", lane, std::int64_t{i} * lane_bits(value.type)));
  }
  return bits;
}

Value from_bits(Code& code, const Value& bits, const Type& type) {
  if (type.lanes == 0) return code.cast("bitcast", bits, type);
  std::vector<Value> lanes;
  for (unsigned i = 0; i < type.lanes; ++i) {
    const Value lane = code.resize(code.binary("lshr", bits, std::int64_t{i} * lane_bits(type)), lane_bits(type));
    lanes.push_back(from_bits(code, lane, {type.element}));
  }
  return code.vector_of(type, lanes);
}

void expand_packing(Code& code, const Instruction& instruction) {
  const Value& first = instruction.operands.front();
  const std::string access = concat(instruction.opcode, ' ', instruction.detail, ' ');
  const std::string place = concat(", ", instruction.operands.back().text(), ", align ", instruction.alignment);
  if (instruction.opcode == "bitcast" && (is_packed(first.type) || is_packed(instruction.type))) {
    code.yield(from_bits(code, to_bits(code, first), instruction.type));
  } else if (instruction.opcode == "load" && instruction.type.lanes > 0 && is_packed(instruction.type)) {
    const Type type = integer_as_large_as(instruction.type);
    code.yield(from_bits(code, code.emit(type, access + type.text() + place), instruction.type));
  } else if (instruction.opcode == "store" && first.type.lanes > 0 && is_packed(first.type)) {
    code.emit(access + to_bits(code, first).text() + place);
  }
}

// The assembler declares the intrinsics that are still called.
std::string without_declarations(std::string_view module, const std::set<std::string, std::less<>>& names) {
  std::string result;
  for (const std::string_view line : split(module, '\n')) {
    const std::size_t at = line.starts_with("declare ") ? line.find('@') + 1 : 0;
    if (at == 0 || !names.contains(line.substr(at, line.find('(', at) - at))) result += concat(line, '\n');
  }
  return result;
}

}  // namespace
}  // namespace ir

Result<std::string> expand_operations(std::string_view module) {
  std::set<std::string, std::less<>> expanded;
  const auto intrinsics = [&](const ir::Instruction& instruction, ir::Code& code) -> Status {
    if (instruction.opcode != "call") {
      ir::expand_packing(code, instruction);
    } else if (const std::optional<ir::Value> result = ir::expand_intrinsic(code, instruction)) {
      code.yield(*result);
      expanded.emplace(instruction.detail);
    }
    return {};
  };
  std::set<unsigned> divided_widths;
  const auto divisions = [&](const ir::Instruction& instruction, ir::Code& code) -> Status {
    const ir::Value& first = instruction.operands.front();
    if (ir::is_division(instruction.opcode) && first.type.is_wide()) {
      code.yield(ir::divided(code, instruction.opcode, first, instruction.operands.back()));
      divided_widths.insert(first.type.bits());
    }
    return {};
  };
  HFB_TRY(std::string text, ir::replace_instructions(module, "hfb.expanded.", intrinsics));
  HFB_TRY(text, ir::replace_instructions(ir::without_declarations(text, expanded), "hfb.divided.", divisions));
  for (const unsigned bits : divided_widths) text += ir::divider(bits);
  return text;
}

}  // namespace hfb::tool::cc
