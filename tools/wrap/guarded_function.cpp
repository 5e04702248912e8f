#include "tools/wrap/guarded_function.h"

#include <algorithm>
#include <array>

namespace hfb::tool {
namespace {

// rdi, rsi, rdx, rcx, r8 and r9, by their numbers in an instruction.
constexpr std::array<std::uint8_t, 6> kArgumentRegisters = {7, 6, 2, 1, 8, 9};

// Four zeros serve as arguments on the stack, and a fifth word aligns it to 16 bytes.
constexpr std::uint8_t kFrameWords = 5;
constexpr std::uint8_t kFrameSize = kFrameWords * sizeof(std::uint64_t);

constexpr std::uint64_t kFunctionAlignment = 16;

std::uint8_t byte(int value) { return static_cast<std::uint8_t>(value); }

}  // namespace

GuardedFunction::GuardedFunction(ObjectSection& code, Place guard, RunsIf condition)
    : code_(code), guard_(std::move(guard)), start_(code.add_zeros(0, kFunctionAlignment)) {
  emit({0xf3, 0x0f, 0x1e, 0xfa});  // endbr64
  emit({0x48, 0x8b, 0x05});        // mov guard(%rip), %rax
  emit_reference(RelocationKind::relative, guard_);
  emit({0x48, 0x85, 0xc0});                                            // test %rax, %rax
  emit({byte(condition == RunsIf::unset ? 0x74 : 0x75), 0x01, 0xc3});  // je or jne over a ret
}

void GuardedFunction::call(const std::string& function, const std::vector<CallArgument>& arguments) {
  // A function may overwrite its arguments on the stack, so each call gets its own.
  for (int word = 0; word < kFrameWords; ++word) emit({0x6a, 0x00});  // push $0
  for (std::size_t position = 0; position < std::min(arguments.size(), kArgumentRegisters.size()); ++position) {
    load(position, arguments[position]);
  }
  emit({0xe8});  // call
  emit_reference(RelocationKind::call, {.symbol = function});
  emit({0x48, 0x83, 0xc4, kFrameSize});  // add $size, %rsp
}

void GuardedFunction::load(std::size_t position, const CallArgument& argument) {
  const int low = kArgumentRegisters[position] & 7;
  const int high = kArgumentRegisters[position] >> 3;
  if (const auto* number = std::get_if<std::uint64_t>(&argument)) {
    emit({byte(0x48 | high), byte(0xb8 | low)});  // movabs $number, register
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
  emit({0xc3});  // ret
  return start_;
}

void GuardedFunction::emit(std::initializer_list<std::uint8_t> bytes) { code_.add(std::as_bytes(std::span(bytes))); }

void GuardedFunction::emit_reference(RelocationKind kind, const Place& target) {
  code_.relocations.push_back({code_.add_zeros(sizeof(std::int32_t), 1).offset, kind, target});
}

}  // namespace hfb::tool
