#include "tests/rigs/ze_cpu/instrument.h"

#include "backends/spirv/module_facts.h"
#include "tests/rigs/ze_cpu/host_arena.h"

namespace hfb::ze_cpu {
namespace {

using spirv::Id;
using spirv::Instruction;

bool is_atomic_update(spv::Op op) {
  return (op >= spv::OpAtomicExchange && op <= spv::OpAtomicXor) || op == spv::OpAtomicFAddEXT ||
         op == spv::OpAtomicFMinEXT || op == spv::OpAtomicFMaxEXT;
}

// Every pointer that it is given may be followed. The stores, of which that is not true, are dealt with apart.
bool follows_its_pointers(spv::Op op) {
  return op == spv::OpLoad || op == spv::OpAtomicLoad || op == spv::OpCopyMemory || op == spv::OpCopyMemorySized ||
         op == spv::OpExtInst;
}

class Instrumenter {
 public:
  Instrumenter(spirv::Module& module, bool rounds_correctly)
      : facts_(module), editor_(module), rounds_correctly_(rounds_correctly) {}

  void run(spirv::Function& function) {
    for (Instruction& instruction : function.body) {
      spirv::Words& words = instruction.operands;
      if (spirv::derives_pointer(instruction.op) && is_plain_pointer(words[2])) plain_.insert(instruction.result());
      if (instruction.op == spv::OpStore || instruction.op == spv::OpAtomicStore) {
        untag(words[0]);
      } else if (is_atomic_update(instruction.op)) {
        if (!chip().has_host_atomics && may_be_tagged(words[2])) note_if_on_host(words[2]);
        untag(words[2]);
      } else if (instruction.op == spv::OpFDiv && !rounds_correctly_ &&
                 words[0] == editor_.type(spv::OpTypeFloat, {32})) {
        const Id one = editor_.add_global(spv::OpConstant, words[0], {std::bit_cast<spirv::Word>(1.0F)});
        words[3] = add(spv::OpFDiv, words[0], {one, words[3]});
        instruction.op = spv::OpFMul;
      } else if (follows_its_pointers(instruction.op)) {
        spirv::visit_inputs(instruction, facts_.opencl_set, [&](Id& input) { untag(input); });
      }
      code_.push_back(std::move(instruction));
    }
    function.body = std::exchange(code_, {});
  }

 private:
  std::optional<spirv::Pointer> pointer_type_of(Id value) const {
    const auto type = facts_.value_types.find(value);
    return type == facts_.value_types.end() ? std::nullopt : facts_.types.pointer(type->second);
  }

  bool may_be_tagged(Id value) const {
    const auto type = pointer_type_of(value);
    return type && !plain_.contains(value) &&
           (type->storage == spv::StorageClassCrossWorkgroup || type->storage == spv::StorageClassGeneric);
  }

  // A variable, or a pointer into one. Those are left alone, so that the engine can still keep them in registers.
  bool is_plain_pointer(Id value) const {
    return !facts_.value_types.contains(value) || (pointer_type_of(value) && !may_be_tagged(value));
  }

  Id add(spv::Op op, Id type, spirv::Words inputs) {
    inputs.insert(inputs.begin(), {type, editor_.new_id()});
    return code_.emplace_back(Instruction{op, std::move(inputs)}).result();
  }

  Id number(std::uint64_t value) { return editor_.constant(64, value); }
  Id to_number(Id pointer) { return add(spv::OpConvertPtrToU, editor_.integer_type(64), {pointer}); }

  void untag(Id& pointer) {
    if (!may_be_tagged(pointer)) return;
    const Id address = add(spv::OpBitwiseAnd, editor_.integer_type(64), {to_number(pointer), number(~kDeviceTag)});
    pointer = add(spv::OpConvertUToPtr, facts_.value_types.at(pointer), {address});
  }

  // Writes to the arena's flag if the pointer is inside it, and otherwise to the word after the flag.
  void note_if_on_host(Id pointer) {
    const Id wide = editor_.integer_type(64);
    const std::uintptr_t start = address_of(host_arena().data());
    const Id offset = add(spv::OpISub, wide, {to_number(pointer), number(start)});
    const Id is_inside =
        add(spv::OpULessThan, editor_.type(spv::OpTypeBool, {}), {offset, number(host_arena().size())});
    const Id address = add(spv::OpSelect, wide, {is_inside, number(start), number(start + sizeof(std::uint64_t))});
    const Id flag = add(spv::OpConvertUToPtr, editor_.pointer_type(spv::StorageClassCrossWorkgroup, wide), {address});
    code_.push_back({spv::OpStore, {flag, number(1)}});
  }

  spirv::ModuleFacts facts_;
  spirv::Editor editor_;
  bool rounds_correctly_;
  std::unordered_set<Id> plain_;
  spirv::Instructions code_;
};

}  // namespace

Result<spirv::Words> instrument(Bytes bytes, bool rounds_correctly) {
  HFB_TRY(spirv::Module module, spirv::parse(bytes));
  Instrumenter instrumenter(module, rounds_correctly);
  for (spirv::Function& function : module.functions) instrumenter.run(function);
  return spirv::encode(module);
}

}  // namespace hfb::ze_cpu
