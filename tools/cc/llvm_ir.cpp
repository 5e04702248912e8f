#include "tools/cc/llvm_ir.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <span>
#include <utility>

namespace hfb::tool::cc::ir {
namespace {

using Words = std::span<const std::string_view>;

// 0 unless all of `text` is a number.
unsigned whole_number(std::string_view text) {
  unsigned number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

bool is_hint(std::string_view word) {
  return word.starts_with("range(") ||
         is_one_of(word, {"nuw", "nsw", "nusw", "exact", "disjoint", "nneg", "samesign", "inbounds", "noundef",
                          "signext", "zeroext", "fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"});
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words = split_outermost(text, ' ');
  std::erase_if(words, is_hint);
  return words;
}

std::string joined(Words words) { return join({words.begin(), words.end()}, " "); }

Value typed_value(Words words) {
  if (words.empty()) return {};
  const std::size_t length = words.size() > 1 && words[1].starts_with("addrspace(") ? 2 : 1;
  return {Type::parse(joined(words.first(length))), joined(words.subspan(length))};
}

void read_intrinsic_call(Instruction& call, Words words) {
  const auto callee = std::ranges::find_if(words, [](std::string_view word) { return word.starts_with("@llvm."); });
  if (callee == words.end() || callee == words.begin() || !callee->ends_with(')')) return;
  const std::size_t open = callee->find('(');
  if (open == std::string_view::npos) return;
  call.detail = callee->substr(1, open - 1);
  call.type = Type::parse(callee[-1]);
  for (const std::string_view argument : split_outermost(callee->substr(open + 1, callee->size() - open - 2), ',')) {
    call.operands.push_back(typed_value(words_of(argument)));
  }
}

Instruction read_instruction(std::string_view text) {
  Instruction instruction;
  instruction.text = text;
  const std::vector<std::string_view> pieces = split_outermost(text, ',');
  if (pieces.empty()) return instruction;
  const std::vector<std::string_view> all = words_of(pieces.front());
  Words words = all;
  const auto take = [&] {
    if (words.empty()) return std::string_view();
    return std::exchange(words, words.subspan(1)).front();
  };
  if (words.size() > 2 && words[1] == "=") {
    instruction.result = take();
    take();
  }
  instruction.opcode = take();
  if (is_one_of(instruction.opcode, {"tail", "notail", "musttail"})) instruction.opcode = take();
  if (instruction.opcode == "call") {
    read_intrinsic_call(instruction, words);
    return instruction;
  }
  if (instruction.opcode == "icmp" || (!words.empty() && is_one_of(words.front(), {"volatile", "atomic"}))) {
    instruction.detail = take();
  }

  const auto before_to = static_cast<std::size_t>(std::ranges::find(words, "to") - words.begin());
  if (before_to < words.size()) instruction.type = typed_value(words.subspan(before_to + 1)).type;
  const Value first = typed_value(words.first(before_to));
  if (instruction.opcode == "load") {
    instruction.type = first.type;
  } else {
    instruction.operands.push_back(first);
  }
  const bool shares_type = instruction.opcode == "icmp" || is_arithmetic(instruction.opcode);
  for (const std::string_view piece : std::span(pieces).subspan(1)) {
    if (piece.starts_with("align ")) {
      instruction.alignment = whole_number(piece.substr(piece.find(' ') + 1));
    } else if (!piece.starts_with('!')) {
      instruction.operands.push_back(shares_type ? Value{first.type, std::string(piece)}
                                                 : typed_value(words_of(piece)));
    }
  }
  return instruction;
}

}  // namespace

unsigned container_bits(unsigned bits) { return std::bit_ceil(std::clamp(bits, 8u, kWordBits)); }

Type Type::parse(std::string_view text) {
  const std::size_t times = text.find(" x ");
  if (!text.starts_with('<') || !text.ends_with('>') || times == std::string_view::npos) return {std::string(text)};
  const unsigned lanes = whole_number(text.substr(1, times - 1));
  if (lanes == 0 || lanes > kWidestBits) return {std::string(text)};
  return {std::string(text.substr(times + 3, text.size() - times - 4)), lanes};
}

unsigned Type::bits() const { return element.starts_with('i') ? whole_number(std::string_view(element).substr(1)) : 0; }

Value constant(const Type& type, std::int64_t number) {
  return {type, type.lanes == 0 ? concat(number) : concat("splat (", type.element, ' ', number, ')')};
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_arithmetic(std::string_view opcode) {
  return is_division(opcode) || is_one_of(opcode, {"add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr"});
}

bool is_division(std::string_view opcode) { return is_one_of(opcode, {"udiv", "sdiv", "urem", "srem"}); }

std::vector<std::string_view> split_outermost(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  std::size_t start = 0;
  const auto end_piece = [&](std::size_t end) {
    std::string_view piece = text.substr(start, end - start);
    while (piece.starts_with(' ')) piece.remove_prefix(1);
    while (piece.ends_with(' ')) piece.remove_suffix(1);
    if (!piece.empty()) pieces.push_back(piece);
    start = end + 1;
  };
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') quoted = !quoted;
    if (quoted) continue;
    if (letter == '(' || letter == '[' || letter == '{' || letter == '<') ++depth;
    if (letter == ')' || letter == ']' || letter == '}' || letter == '>') --depth;
    if (letter == separator && depth == 0) end_piece(at);
  }
  end_piece(text.size());
  return pieces;
}

Value Code::emit(const Type& type, const std::string& instruction) {
  lines_.push_back({concat('%', prefix_, names_used_++), instruction});
  return {type, lines_.back().name};
}

Value Code::binary(std::string_view opcode, const Value& a, const Value& b) {
  return emit(a.type, concat(opcode, ' ', a.text(), ", ", b.name));
}

Value Code::compare(std::string_view predicate, const Value& a, const Value& b) {
  return emit(a.type.with_bits(1), concat("icmp ", predicate, ' ', a.text(), ", ", b.name));
}

Value Code::select(const Value& condition, const Value& a, const Value& b) {
  return emit(a.type, concat("select ", condition.text(), ", ", a.text(), ", ", b.text()));
}

Value Code::cast(std::string_view opcode, const Value& value, const Type& type) {
  if (value.type.text() == type.text()) return value;
  return emit(type, concat(opcode, ' ', value.text(), " to ", type.text()));
}

Value Code::resize(const Value& value, unsigned bits, bool is_signed) {
  return cast(bits < value.type.bits() ? "trunc" : is_signed ? "sext" : "zext", value, value.type.with_bits(bits));
}

Value Code::lane(const Value& vector, std::size_t index) {
  return emit({vector.type.element}, concat("extractelement ", vector.text(), ", i32 ", index));
}

Value Code::vector_of(const Type& type, const std::vector<Value>& lanes) {
  Value vector = {type, "zeroinitializer"};
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    vector = emit(type, concat("insertelement ", vector.text(), ", ", lanes[i].text(), ", i32 ", i));
  }
  return vector;
}

void Code::yield(const Value& value) {
  if (lines_.empty() || lines_.back().name != value.name) binary("or", value, 0);
}

std::string Code::text(std::string_view result) const {
  std::string text;
  for (const Line& line : lines_) {
    const std::string_view name = &line == &lines_.back() ? result : line.name;
    text += concat("  ", name, name.empty() ? "" : " = ", line.instruction, '\n');
  }
  return text;
}

Result<std::string> replace_instructions(std::string_view module, std::string_view prefix, const Replacer& replace) {
  std::string result;
  unsigned names_used = 0;
  while (!module.empty()) {
    // A switch has a line for each case.
    const std::size_t last_line = module.starts_with("  switch ") ? module.find("\n  ]") + 1 : 0;
    const std::string_view text = module.substr(0, module.find('\n', last_line));
    module.remove_prefix(std::min(text.size() + 1, module.size()));
    Code code(prefix, names_used);
    const Instruction instruction = text.starts_with("  ") ? read_instruction(text) : Instruction{};
    if (!instruction.operands.empty()) HFB_CHECK(replace(instruction, code));
    result += code.empty() ? concat(text, '\n') : code.text(instruction.result);
  }
  return result;
}

}  // namespace hfb::tool::cc::ir
