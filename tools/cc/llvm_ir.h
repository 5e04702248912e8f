// Reading and writing single instructions of LLVM's text form, as LLVM itself prints it. `cc` serves several releases
// of LLVM, so it links none.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/result.h"

namespace hfb::tool::cc::ir {

inline constexpr unsigned kWordBits = 64;      // of SPIR-V's widest integer
inline constexpr unsigned kWidestBits = 1024;  // a vector of 16 of those

// The narrowest integer of SPIR-V, other than its Boolean, that holds this many bits. 64 if none does.
unsigned container_bits(unsigned bits);

struct Type {
  std::string element;  // the whole type, unless it is a vector
  unsigned lanes = 0;

  static Type integer(unsigned bits) { return {concat('i', bits)}; }
  static Type parse(std::string_view text);
  std::string text() const { return lanes == 0 ? element : concat('<', lanes, " x ", element, '>'); }

  unsigned bits() const;  // of the element; 0 unless that is an integer
  Type with_bits(unsigned bits) const { return {concat('i', bits), lanes}; }
  bool is_odd() const { return bits() > 1 && bits() != container_bits(bits()); }
  bool is_wide() const { return bits() > kWordBits; }
};

struct Value {
  Type type;
  std::string name;  // or a constant

  std::string text() const { return concat(type.text(), ' ', name); }
};

Value constant(const Type& type, std::int64_t number);

// It borrows its text. Flags that only allow optimisation, such as `nsw`, and metadata are left out.
struct Instruction {
  std::string_view text;
  std::string_view result;
  std::string_view opcode;
  std::string_view detail;  // a comparison's predicate, the name that is called, or `volatile` or `atomic`
  Type type;                // what a cast, a load or a call gives
  std::vector<Value> operands;
  unsigned alignment = 1;
};

// The pieces between the separators that are outside brackets and quotes, trimmed. They borrow `text`.
std::vector<std::string_view> split_outermost(std::string_view text, char separator);

// The code that replaces one instruction.
class Code {
 public:
  // New names are `prefix` and a number. It borrows both.
  Code(std::string_view prefix, unsigned& names_used) : prefix_(prefix), names_used_(names_used) {}

  Value emit(const Type& type, const std::string& instruction);
  void emit(const std::string& instruction) { lines_.push_back({"", instruction}); }

  Value binary(std::string_view opcode, const Value& a, const Value& b);
  Value binary(std::string_view opcode, const Value& a, std::int64_t b) {
    return binary(opcode, a, constant(a.type, b));
  }
  Value compare(std::string_view predicate, const Value& a, const Value& b);
  Value compare(std::string_view predicate, const Value& a, std::int64_t b) {
    return compare(predicate, a, constant(a.type, b));
  }
  Value select(const Value& condition, const Value& a, const Value& b);
  Value cast(std::string_view opcode, const Value& value, const Type& type);
  Value resize(const Value& value, unsigned bits, bool is_signed = false);
  Value lane(const Value& vector, std::size_t index);
  Value vector_of(const Type& type, const std::vector<Value>& lanes);

  // Makes `value`, which is an integer or the last one emitted, the result of the instruction that is replaced.
  void yield(const Value& value);

  bool empty() const { return lines_.empty(); }
  std::string text(std::string_view result) const;

 private:
  struct Line {
    std::string name, instruction;
  };
  std::string_view prefix_;
  unsigned& names_used_;
  std::vector<Line> lines_;
};

// Replaces each instruction for which `replace` emits code. It knows the operands of arithmetic, comparisons, casts,
// loads, stores, calls of intrinsics, `select`, `switch`, and what takes an index. New names start with `prefix`.
using Replacer = std::function<Status(const Instruction&, Code&)>;
Result<std::string> replace_instructions(std::string_view module, std::string_view prefix, const Replacer& replace);

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);

// Of integers, with two operands.
bool is_arithmetic(std::string_view opcode);
bool is_division(std::string_view opcode);

}  // namespace hfb::tool::cc::ir
