#include "tools/wrap/guarded_function.h"

#include <algorithm>
#include <array>

namespace hfb::tool {
namespace {

// Registers by their numbers in an instruction: rdi, rsi, rdx, rcx, r8 and r9, or rcx, rdx, r8 and r9.
constexpr std::uint8_t kSystemVRegisters[] = {7, 6, 2, 1, 8, 9};
constexpr std::uint8_t kMicrosoftRegisters[] = {1, 2, 8, 9};
constexpr std::uint8_t kRax = 0;

// A word for each of ten arguments, and one that aligns the stack to 16 bytes.
constexpr std::uint8_t kFrameWords = 11;
constexpr std::uint8_t kFrameSize = kFrameWords * sizeof(std::uint64_t);
constexpr std::uint8_t kPrologueSize = 8;

constexpr std::uint64_t kFunctionAlignment = 16;

std::uint8_t byte(int value) { return static_cast<std::uint8_t>(value); }

}  // namespace

GuardedFunction::GuardedFunction(Object& object, ObjectSection& code, Place guard, RunsIf condition)
    : object_(object), code_(code), guard_(std::move(guard)), start_(code.add_zeros(0, kFunctionAlignment)) {
  object.functions.push_back(start_);
  emit({0xf3, 0x0f, 0x1e, 0xfa});        // endbr64
  emit({0x48, 0x83, 0xec, kFrameSize});  // sub $size, %rsp
  load(kRax, GuardValue());
  emit({0x48, 0x85, 0xc0});                                      // test %rax, %rax
  emit({byte(condition == RunsIf::unset ? 0x74 : 0x75), 0x05});  // je or jne over the next
  leave();
}

void GuardedFunction::call(const std::string& function, const std::vector<CallArgument>& arguments) {
  const bool is_microsoft = object_.format == ObjectFormat::coff;
  using Registers = std::span<const std::uint8_t>;
  const Registers registers = is_microsoft ? Registers(kMicrosoftRegisters) : Registers(kSystemVRegisters);
  for (std::size_t position = 0; position < arguments.size(); ++position) {
    load(position < registers.size() ? registers[position] : kRax, arguments[position]);
    if (position < registers.size()) continue;
    // Microsoft's convention keeps words free for the arguments in registers too.
    const std::size_t word = is_microsoft ? position : position - registers.size();
    emit({0x48, 0x89, 0x44, 0x24, static_cast<std::uint8_t>(word * sizeof(std::uint64_t))});  // mov %rax, x(%rsp)
  }
  emit({0xe8});  // call
  emit_reference(RelocationKind::call, {.symbol = function});
}

void GuardedFunction::load(std::uint8_t target, const CallArgument& argument) {
  const int low = target & 7;
  const int high = target >> 3;
  if (const auto* number = std::get_if<std::uint64_t>(&argument)) {
    if (*number == 0)
      return emit({byte(0x40 | high << 2 | high), 0x31, byte(0xc0 | low << 3 | low)});  // xor with itself
    emit({byte(0x48 | high), byte(0xb8 | low)});                                        // movabs $number, register
    code_.add(bytes_of(*number));
    return;
  }
  const auto* place = std::get_if<Place>(&argument);
  emit({byte(0x48 | high << 2), byte(place ? 0x8d : 0x8b), byte(low << 3 | 5)});  // lea or mov x(%rip), register
  emit_reference(RelocationKind::relative, place ? *place : guard_);
}

void GuardedFunction::set_guard_to_result() {
  emit({0x48, 0x89, 0x05});  // mov %rax, guard(%rip)
  emit_reference(RelocationKind::relative, guard_);
}

void GuardedFunction::set_guard(bool is_set) {
  emit({0xb8, is_set, 0, 0, 0});  // mov $value, %eax
  set_guard_to_result();
}

Place GuardedFunction::finish() {
  leave();
  return start_;
}

void GuardedFunction::leave() { emit({0x48, 0x83, 0xc4, kFrameSize, 0xc3}); }  // add $size, %rsp; ret

void GuardedFunction::emit(std::initializer_list<std::uint8_t> bytes) { code_.add(std::as_bytes(std::span(bytes))); }

void GuardedFunction::emit_reference(RelocationKind kind, const Place& target) {
  code_.relocations.push_back({code_.add_zeros(sizeof(std::int32_t), 1).offset, kind, target});
}

void add_unwind_tables(Object& object) {
  // Version 1, and one operation, which ends with the prologue: a small allocation.
  constexpr std::array<std::uint8_t, 8> kUnwinding = {1, kPrologueSize, 1,
                                                      0, kPrologueSize, (kFrameWords - 1) << 4 | 2};
  const Place unwinding = object.add_section(".xdata", SectionKind::constant, 4).add(bytes_of(kUnwinding));
  ObjectSection& table = object.add_section(".pdata", SectionKind::function_table, 4);
  for (std::size_t index = 0; index < object.functions.size(); ++index) {
    const Place& start = object.functions[index];
    const Place end = index + 1 < object.functions.size() ? object.functions[index + 1] : start.section->end();
    for (const Place& field : {start, end, unwinding}) {
      table.relocations.push_back(
          {table.add_zeros(sizeof(std::uint32_t), 1).offset, RelocationKind::from_image, field});
    }
  }
}

}  // namespace hfb::tool
