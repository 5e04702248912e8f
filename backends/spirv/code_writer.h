// Writes a new function body.
#pragma once

#include <algorithm>

#include "backends/spirv/editor.h"

namespace hfb::spirv {

// A pointer, with the type of the value behind it.
struct Cell {
  Id pointer = 0;
  Id type = 0;
};

// It starts in the first block, and borrows the editor. A "number" has 64 bits, and a "word" 32.
class CodeWriter {
 public:
  // A place in the code where more can be inserted later.
  enum class Spot : std::size_t {};

  explicit CodeWriter(Editor& editor) : editor_(editor), parts_{{{spv::OpLabel, {editor.new_id()}}}, {}} {}

  Editor& editor() const { return editor_; }
  Id bool_type() const { return bool_; }
  Id word_type() const { return word_; }
  Id number_type() const { return number_; }

  void add(Instruction instruction) { parts_[current_].push_back(std::move(instruction)); }

  Id value(spv::Op op, Id type, Words inputs) { return editor_.compute(parts_[current_], op, type, std::move(inputs)); }

  Id number(std::uint64_t value) { return editor_.constant(64, value); }
  Id word(Word value) { return editor_.constant(32, value); }
  Id on_numbers(spv::Op op, Id left, Id right) { return value(op, number_, {left, right}); }
  Id on_words(spv::Op op, Id left, Id right) { return value(op, word_, {left, right}); }
  Id test(spv::Op op, Id left, Id right) { return value(op, bool_, {left, right}); }
  Id choose(Id type, Id condition, Id yes, Id no) { return value(spv::OpSelect, type, {condition, yes, no}); }
  Id least(Id type, Id a, Id b) { return choose(type, test(spv::OpULessThan, a, b), a, b); }
  Id greatest(Id type, Id a, Id b) { return choose(type, test(spv::OpULessThan, a, b), b, a); }
  Id widen(Id word) { return value(spv::OpUConvert, number_, {word}); }
  Id narrow(Id number) { return value(spv::OpUConvert, word_, {number}); }

  Id private_pointer(Id pointee) { return editor_.pointer_type(spv::StorageClassFunction, pointee); }

  // A variable of the function, which gets its value here.
  Cell local(Id type, Id initial) {
    const Cell variable{editor_.new_id(), type};
    parts_.front().push_back({spv::OpVariable, {private_pointer(type), variable.pointer, spv::StorageClassFunction}});
    store(variable, initial);
    return variable;
  }

  Id load(Cell cell) { return value(spv::OpLoad, cell.type, {cell.pointer}); }
  void store(Cell cell, Id value) { add({spv::OpStore, {cell.pointer, value}}); }
  void update(Cell cell, spv::Op op, Id operand) { store(cell, value(op, cell.type, {load(cell), operand})); }
  void branch(Id label) { add({spv::OpBranch, {label}}); }
  void start_block(Id label) { add({spv::OpLabel, {label}}); }

  // Goes to `label` if the condition holds, and otherwise on.
  void branch_if(Id condition, Id label) {
    const Id next = editor_.new_id();
    add({spv::OpBranchConditional, {condition, label, next}});
    start_block(next);
  }

  void continue_at(Id label) {
    branch(label);
    start_block(label);
  }

  void when(Id condition, const auto& write_body) {
    const Id end = editor_.new_id();
    branch_if(value(spv::OpLogicalNot, bool_, {condition}), end);
    write_body();
    continue_at(end);
  }

  // The driver may vectorise these loops, but is asked not to unroll them: most of them are short.
  void repeat_while(const auto& write_condition, const auto& write_body) {
    const Id top = editor_.new_id();
    const Id body = editor_.new_id();
    const Id again = editor_.new_id();
    const Id end = editor_.new_id();
    continue_at(top);
    const Id condition = write_condition();
    add({spv::OpLoopMerge, {end, again, spv::LoopControlDontUnrollMask}});
    add({spv::OpBranchConditional, {condition, body, end}});
    start_block(body);
    write_body();
    continue_at(again);
    branch(top);
    start_block(end);
  }

  // `write_body` is given each number from `first` to below `end`.
  void count(Id first, Id end, const auto& write_body) {
    const Cell counter = local(number_, first);
    Id index = 0;
    repeat_while([&] { return test(spv::OpULessThan, index = load(counter), end); },
                 [&] {
                   write_body(index);
                   store(counter, on_numbers(spv::OpIAdd, index, number(1)));
                 });
  }

  // Not from within insert_at.
  Spot mark() {
    parts_.emplace_back();
    return Spot{std::exchange(current_, parts_.size() - 1)};
  }

  // What `write` adds follows all that was inserted there before.
  void insert_at(Spot spot, const auto& write) {
    const std::size_t outer = std::exchange(current_, static_cast<std::size_t>(spot));
    write();
    current_ = outer;
  }

  Instructions finish() && {
    Instructions body;
    for (Instructions& part : parts_) std::ranges::move(part, std::back_inserter(body));
    return body;
  }

 private:
  Editor& editor_;
  Id bool_ = editor_.type(spv::OpTypeBool, {});
  Id word_ = editor_.integer_type(32);
  Id number_ = editor_.integer_type(64);
  std::vector<Instructions> parts_;  // the first has the variables
  std::size_t current_ = 1;
};

}  // namespace hfb::spirv
