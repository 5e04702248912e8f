// An odd integer is carried in the next wider one or, beyond 64 bits, in a vector of 64-bit words. The spare bits hold
// anything, so most instructions need only their types respelt. The others first extend the bits that count.
#include "tools/cc/llvm_passes.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <utility>

#include "tools/cc/llvm_ir.h"

namespace hfb::tool::cc {
namespace ir {
namespace {

// An integer as SPIR-V can hold it, least significant part first. There is just one unless it is wide.
using Limbs = std::vector<Value>;

unsigned limb_count(const Type& type) { return (type.bits() + kWordBits - 1) / kWordBits; }
Type limb_type(const Type& type) { return type.is_odd() ? type.with_bits(container_bits(type.bits())) : type; }

Type carrier(const Type& type) {
  if (!type.is_wide()) return limb_type(type);
  const unsigned count = limb_count(type);
  return {limb_type(type).element, count <= 4 ? count : std::bit_ceil(count)};
}

bool is_literal(std::string_view name) {
  if (name.starts_with('-')) name.remove_prefix(1);
  return !name.empty() && name.find_first_not_of("0123456789") == std::string_view::npos;
}

// A decimal of any length as `count` words, in two's complement.
Limbs literal_limbs(std::string_view literal, unsigned count) {
  const bool negative = literal.starts_with('-');
  std::vector<std::uint32_t> halves(std::size_t{2} * count);
  const auto multiply_add = [&](std::uint64_t factor, std::uint64_t carry) {
    for (std::uint32_t& half : halves) {
      carry += half * factor;
      half = static_cast<std::uint32_t>(carry);
      carry >>= 32;
    }
  };
  for (const char digit : literal.substr(negative ? 1 : 0)) multiply_add(10, static_cast<unsigned>(digit - '0'));
  if (negative) {
    for (std::uint32_t& half : halves) half = ~half;
    multiply_add(1, 1);
  }
  Limbs limbs;
  for (std::size_t i = 0; i < halves.size(); i += 2) {
    limbs.push_back(
        constant(Type::integer(kWordBits), static_cast<std::int64_t>(std::uint64_t{halves[i + 1]} << 32 | halves[i])));
  }
  return limbs;
}

// The elements of a vector or an array that spell a wide literal.
std::string literal_elements(std::string_view literal, unsigned count) {
  std::vector<std::string> elements;
  for (const Value& limb : literal_limbs(literal, count)) elements.push_back(limb.text());
  return join(elements, ", ");
}

Limbs unpack(Code& code, const Value& value) {
  if (!value.type.is_wide()) return {{limb_type(value.type), value.name}};
  if (is_literal(value.name)) return literal_limbs(value.name, limb_count(value.type));
  Limbs limbs;
  for (unsigned i = 0; i < limb_count(value.type); ++i)
    limbs.push_back(code.lane({carrier(value.type), value.name}, i));
  return limbs;
}

Value pack(Code& code, const Type& type, const Limbs& limbs) {
  return type.is_wide() ? code.vector_of(carrier(type), limbs) : limbs.front();
}

// With the spare bits made zeros, or copies of the sign.
Limbs extended(Code& code, const Value& value, bool is_signed) {
  Limbs limbs = unpack(code, value);
  Value& top = limbs.back();
  const unsigned spare = limb_count(value.type) * top.type.bits() - value.type.bits();
  if (spare == 0) return limbs;
  top = is_signed ? code.binary("ashr", code.binary("shl", top, spare), spare)
                  : code.binary("and", top, static_cast<std::int64_t>(~0ull >> (kWordBits - top.type.bits() + spare)));
  return limbs;
}

// What lies beyond the last of some extended limbs.
Value filler(Code& code, const Limbs& limbs, bool is_signed) {
  return is_signed ? code.binary("ashr", limbs.back(), kWordBits - 1) : constant(limbs.back().type, 0);
}

Value resized(Code& code, const Value& value, const Type& type, bool is_signed) {
  Limbs limbs = type.bits() < value.type.bits() ? unpack(code, value) : extended(code, value, is_signed);
  limbs.front() = code.resize(limbs.front(), limb_type(type).bits(), is_signed);
  limbs.resize(limb_count(type), limbs.size() < limb_count(type) ? filler(code, limbs, is_signed) : Value{});
  return pack(code, type, limbs);
}

// Adds `word` to the limb at `at`, or subtracts it, and carries.
void accumulate(Code& code, std::string_view opcode, Limbs& limbs, std::size_t at, Value word) {
  for (; at < limbs.size(); ++at) {
    const Value before = std::exchange(limbs[at], code.binary(opcode, limbs[at], word));
    if (at + 1 == limbs.size()) break;
    word = code.resize(code.compare("ult", opcode == "add" ? limbs[at] : before, word), kWordBits);
  }
}

// The upper word of a product, from those of its halves.
Value high_product(Code& code, const Value& a, const Value& b) {
  const auto low = [&](const Value& word) { return code.binary("and", word, 0xffffffff); };
  const auto high = [&](const Value& word) { return code.binary("lshr", word, 32); };
  const auto multiply_add = [&](const Value& x, const Value& y, const Value& z) {
    return code.binary("add", code.binary("mul", x, y), z);
  };
  const Value a0 = low(a), a1 = high(a), b0 = low(b), b1 = high(b);
  const Value first = multiply_add(a1, b0, high(code.binary("mul", a0, b0)));
  const Value carry = high(multiply_add(a0, b1, low(first)));
  return code.binary("add", multiply_add(a1, b1, high(first)), carry);
}

Limbs product(Code& code, const Limbs& a, const Limbs& b) {
  Limbs sum(a.size(), constant(a.front().type, 0));
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; i + j < a.size(); ++j) {
      accumulate(code, "add", sum, i + j, code.binary("mul", a[i], b[j]));
      if (i + j + 1 < a.size()) accumulate(code, "add", sum, i + j + 1, high_product(code, a[i], b[j]));
    }
  }
  return sum;
}

Limbs shifted(Code& code, std::string_view opcode, Limbs limbs, const Value& amount) {
  const bool left = opcode == "shl";
  const Value beyond = filler(code, limbs, opcode == "ashr");
  // The limb from which bits come to `to`, when they move by `distance` limbs.
  const auto source = [&](std::size_t to, std::size_t distance) {
    const std::size_t from = left ? to - distance : to + distance;
    return from < limbs.size() ? limbs[from] : beyond;
  };
  const auto move_limbs = [&](const auto& limb_for) {
    Limbs moved;
    for (std::size_t i = 0; i < limbs.size(); ++i) moved.push_back(limb_for(i));
    limbs = moved;
  };

  Value near, far;
  if (unsigned known = 0;
      std::from_chars(amount.name.data(), amount.name.data() + amount.name.size(), known).ec == std::errc()) {
    move_limbs([&](std::size_t i) { return source(i, known / kWordBits); });
    near = constant(amount.type, known % kWordBits);
    far = constant(amount.type, kWordBits - 1 - known % kWordBits);
  } else {
    for (unsigned distance = 1; distance < limbs.size(); distance *= 2) {
      const Value moves = code.compare("ne", code.binary("and", amount, std::int64_t{distance} * kWordBits), 0);
      move_limbs([&](std::size_t i) { return code.select(moves, source(i, distance), limbs[i]); });
    }
    near = code.binary("and", amount, kWordBits - 1);
    far = code.binary("xor", near, kWordBits - 1);
  }
  // A neighbour's bits move in two steps, since a shift by a whole word is undefined.
  const std::string_view forth = left ? "shl" : "lshr", back = left ? "lshr" : "shl";
  move_limbs([&](std::size_t i) {
    const Value own = code.binary(forth, limbs[i], near);
    return code.binary("or", own, code.binary(back, code.binary(back, source(i, 1), 1), far));
  });
  return limbs;
}

Limbs arithmetic(Code& code, std::string_view opcode, const Value& left, const Value& right) {
  const bool is_shift = is_one_of(opcode, {"shl", "lshr", "ashr"});
  const bool divides = is_division(opcode);
  const bool is_signed = is_one_of(opcode, {"ashr", "sdiv", "srem"});
  Limbs a = divides || (is_shift && opcode != "shl") ? extended(code, left, is_signed) : unpack(code, left);
  const Limbs b = divides || is_shift ? extended(code, right, is_signed && divides) : unpack(code, right);
  if (a.size() == 1) return {code.binary(opcode, a.front(), b.front())};
  if (is_shift) return shifted(code, opcode, a, b.front());
  if (opcode == "mul") return product(code, a, b);
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (is_one_of(opcode, {"add", "sub"})) {
      accumulate(code, opcode, a, i, b[i]);
    } else {
      a[i] = code.binary(opcode, a[i], b[i]);
    }
  }
  return a;
}

// The highest limbs that differ decide, and only the top one has a sign.
Value compared(Code& code, std::string_view predicate, const Value& left, const Value& right) {
  const bool is_signed = predicate.starts_with('s');
  const Limbs a = extended(code, left, is_signed), b = extended(code, right, is_signed);
  Value result;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const bool drops_sign = is_signed && i + 1 < a.size();
    const Value here = code.compare(drops_sign ? concat('u', predicate.substr(1)) : concat(predicate), a[i], b[i]);
    result = i == 0 ? here : code.select(code.compare("eq", a[i], b[i]), result, here);
  }
  return result;
}

// Calls `visit(limb, shift, type, place)` for each piece of an integer in memory. No byte beyond it is touched, for
// that may be another thread's or another page's.
void for_each_piece(Code& code, const Type& type, const Instruction& access, const auto& visit) {
  const Value& start = access.operands.back();
  const unsigned bytes = (type.bits() + 7) / 8;
  for (unsigned offset = 0; offset < bytes;) {
    const unsigned size = std::bit_floor(std::min(bytes - offset, kWordBits / 8));
    const Value address =
        offset == 0 ? start : code.emit(start.type, concat("getelementptr i8, ", start.text(), ", i64 ", offset));
    const unsigned alignment = 1u << std::min(std::countr_zero(access.alignment | offset), 30);
    visit(offset * 8 / kWordBits, offset * 8 % kWordBits, Type::integer(size * 8),
          concat(", ", address.text(), ", align ", alignment));
    offset += size;
  }
}

Value loaded(Code& code, const Instruction& load) {
  Limbs limbs(limb_count(load.type));
  for_each_piece(code, load.type, load, [&](unsigned limb, unsigned shift, const Type& type, const std::string& place) {
    const Value piece = code.resize(code.emit(type, concat("load ", load.detail, ' ', type.text(), place)),
                                    limb_type(load.type).bits());
    limbs[limb] = shift == 0 ? piece : code.binary("or", limbs[limb], code.binary("shl", piece, shift));
  });
  return pack(code, load.type, limbs);
}

void store_pieces(Code& code, const Instruction& store) {
  const Value& value = store.operands.front();
  const Limbs limbs = extended(code, value, false);
  for_each_piece(code, value.type, store,
                 [&](unsigned limb, unsigned shift, const Type& type, const std::string& place) {
                   const Value piece =
                       code.resize(shift == 0 ? limbs[limb] : code.binary("lshr", limbs[limb], shift), type.bits());
                   code.emit(concat("store ", store.detail, ' ', piece.text(), place));
                 });
}

// LLVM prints the cases as signed numbers. A wide value is turned into the number of its case.
void legalize_switch(Code& code, const Instruction& instruction) {
  const Value& value = instruction.operands.front();
  const std::vector<std::string_view> lines = split(instruction.text, '\n');
  Value selector = value.type.is_wide() ? constant(Type::integer(32), 0) : extended(code, value, true).front();
  std::string cases;
  for (std::size_t i = 1; i + 1 < lines.size(); ++i) {
    const std::vector<std::string_view> parts = split_outermost(lines[i], ',');
    if (parts.size() != 2) continue;
    Value label = {selector.type, std::string(parts[0].substr(parts[0].find(' ') + 1))};
    if (value.type.is_wide()) {
      const Value matches = compared(code, "eq", value, {value.type, label.name});
      label = constant(selector.type, static_cast<std::int64_t>(i));
      selector = code.select(matches, label, selector);
    }
    cases += concat("    ", label.text(), ", ", parts[1], '\n');
  }
  const std::string_view otherwise = lines.front().substr(lines.front().rfind(',') + 1);
  code.emit(concat("switch ", selector.text(), ',', otherwise, '\n', cases, lines.back()));
}

// Its literals stand apart from their type, where respelling would miss them.
Value wide_phi(Code& code, const Instruction& phi) {
  const Type type = carrier(phi.operands.front().type);
  std::vector<std::string> edges;
  for (const std::string_view edge :
       split_outermost(phi.text.substr(std::min(phi.text.find('['), phi.text.size())), ',')) {
    const std::vector<std::string_view> parts = split_outermost(edge.substr(1), ',');
    const bool has_literal = edge.starts_with('[') && parts.size() == 2 && is_literal(parts[0]);
    edges.push_back(has_literal ? concat("[ <", literal_elements(parts[0], type.lanes), ">, ", parts[1])
                                : concat(edge));
  }
  return code.emit(type, concat("phi ", type.text(), ' ', join(edges, ", ")));
}

// For instructions whose operands, from `first` on, are indices.
void extend_indices(Code& code, const Instruction& instruction, std::size_t first, bool is_signed) {
  std::string text(instruction.text.substr(instruction.text.find(" = ") + 3));
  for (std::size_t i = first; i < instruction.operands.size(); ++i) {
    const Value& index = instruction.operands[i];
    const std::size_t at = text.rfind(index.text());
    if (!index.type.is_odd() || at == std::string::npos) continue;
    const Type word = index.type.with_bits(kWordBits);
    text.replace(at, index.text().size(), code.binary("or", resized(code, index, word, is_signed), 0).text());
  }
  if (!code.empty()) code.emit({}, text);
}

Error no_such_integer(std::string_view what) {
  return fail(Errc::unsupported, "SPIR-V has only integers of 8, 16, 32 and 64 bits, and this cannot be made of them: ",
              printable(what.substr(std::min(what.find_first_not_of(' '), what.size()))));
}

bool can_be_carried(const Type& type) { return !type.is_wide() || (type.lanes == 0 && type.bits() <= kWidestBits); }

bool needs_only_respelling(const Instruction& instruction) {
  if (is_one_of(instruction.opcode, {"fptoui", "fptosi", "ptrtoint"})) return !instruction.type.is_wide();
  return is_one_of(instruction.opcode, {"ret", "freeze", "insertvalue", "shufflevector"});
}

Status legalize_instruction(const Instruction& instruction, Code& code) {
  const std::string_view opcode = instruction.opcode;
  const std::vector<Value>& operands = instruction.operands;
  const Type& type = instruction.type;
  const auto any_type = [&](const auto& holds) {
    return holds(type) || std::ranges::any_of(operands, holds, &Value::type);
  };
  if (!any_type([](const Type& each) { return each.is_odd(); })) return {};
  if (any_type(std::not_fn(can_be_carried)) || instruction.detail == "atomic") return no_such_integer(instruction.text);

  const Value &first = operands.front(), &last = operands.back();
  const bool same_types = first.type.text() == last.type.text();
  if (is_arithmetic(opcode) && same_types) {
    code.yield(pack(code, first.type, arithmetic(code, opcode, first, last)));
  } else if (opcode == "icmp" && same_types) {
    code.yield(compared(code, instruction.detail, first, last));
  } else if (is_one_of(opcode, {"trunc", "zext", "sext"}) && first.type.bits() != 0 && type.bits() != 0) {
    code.yield(resized(code, first, type, opcode == "sext"));
  } else if (is_one_of(opcode, {"uitofp", "sitofp", "inttoptr"}) && first.type.is_odd() && !first.type.is_wide()) {
    code.cast(opcode, extended(code, first, opcode == "sitofp").front(), type);
  } else if (opcode == "load" && type.is_odd()) {
    code.yield(loaded(code, instruction));
  } else if (opcode == "store" && first.type.is_odd()) {
    store_pieces(code, instruction);
  } else if (opcode == "switch" && first.type.is_odd()) {
    legalize_switch(code, instruction);
  } else if (opcode == "phi") {
    if (first.type.is_wide()) wide_phi(code, instruction);
  } else if (opcode == "select" && operands.size() == 3 && operands[1].type.text() == last.type.text() &&
             last.type.is_odd()) {
    // Before version 1.4, SPIR-V cannot choose a whole vector by one condition.
    Limbs a = unpack(code, operands[1]);
    const Limbs b = unpack(code, last);
    for (std::size_t i = 0; i < a.size(); ++i) a[i] = code.select(first, a[i], b[i]);
    code.yield(pack(code, last.type, a));
  } else if (is_one_of(opcode, {"getelementptr", "alloca"})) {
    extend_indices(code, instruction, 1, opcode != "alloca");
  } else if (is_one_of(opcode, {"extractelement", "insertelement"})) {
    extend_indices(code, instruction, operands.size() - 1, false);
  } else if (!needs_only_respelling(instruction)) {
    return no_such_integer(instruction.text);
  }
  return {};
}

bool is_in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
         std::string_view("%@!#$._-:").find(letter) != std::string_view::npos;
}

// Whether a type that follows `before` in its line lays out memory. A vector would be aligned differently there, so a
// wide integer becomes an array.
bool describes_memory(std::string_view before) {
  if (!before.starts_with(' ') && !before.starts_with("define ") && !before.starts_with("declare ")) return true;
  const auto follows = [&](const char* keyword) { return before.find(keyword) != std::string_view::npos; };
  if (follows(" alloca ") || follows(" load ") || follows(" store ")) return true;
  if (follows(" getelementptr ") && before.find(" ptr ", before.rfind(" getelementptr ")) == std::string_view::npos)
    return true;
  return before.ends_with("byval(") || before.ends_with("byref(") || before.ends_with("sret(");
}

// Gives each odd type that is left in a line the name of what carries it.
Result<std::string> respelt(std::string_view line) {
  std::string result;
  const auto word_at = [&](std::size_t at) {
    const std::string_view rest = line.substr(std::min(at, line.size()));
    return rest.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(rest, is_in_name) - rest.begin()));
  };
  const auto through = [&](char closer, std::size_t at) {
    return std::min(line.find(closer, at + 1), line.size() - 1) + 1 - at;
  };
  for (std::size_t at = 0; at < line.size() && line[at] != ';';) {
    const std::string_view word = word_at(at);
    const Type type = {std::string(word)};
    if (word == "range" && Type{std::string(word_at(at + word.size() + 1))}.is_odd()) {
      at += through(')', at);  // the spare bits would break its promise
    } else if (!type.is_odd()) {
      const std::size_t length = line[at] == '"' ? through('"', at) : std::max<std::size_t>(word.size(), 1);
      result += line.substr(at, length);
      at += length;
    } else {
      const bool in_memory = describes_memory(line.substr(0, at));
      const bool in_vector = line.substr(0, at).ends_with(" x ") && line.substr(at + word.size()).starts_with('>');
      const bool is_laid_out = in_vector && in_memory && line.find(" alloca ") == std::string_view::npos;
      if (!can_be_carried(type) || (in_vector && type.is_wide()) || is_laid_out) return no_such_integer(line);
      at += word.size();
      const bool is_array = type.is_wide() && in_memory;
      const unsigned count = is_array ? limb_count(type) : carrier(type).lanes;
      result += is_array ? concat('[', count, " x i64]") : carrier(type).text();
      if (const std::string_view next = word_at(at + 1); type.is_wide() && is_literal(next)) {
        result += concat(is_array ? " [" : " <", literal_elements(next, count), is_array ? ']' : '>');
        at += 1 + next.size();
      }
    }
  }
  return result;
}

}  // namespace
}  // namespace ir

Result<std::string> legalize_widths(std::string_view module) {
  HFB_TRY(const std::string text, ir::replace_instructions(module, "hfb.legal.", ir::legalize_instruction));
  std::string result;
  for (const std::string_view line : split(text, '\n')) {
    HFB_TRY(const std::string changed, line.starts_with('!') ? std::string(line) : ir::respelt(line));
    result += changed + '\n';
  }
  return result;
}

}  // namespace hfb::tool::cc
