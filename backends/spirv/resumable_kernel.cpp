#include "backends/spirv/resumable_kernel.h"

namespace hfb::spirv {
namespace {

class ResumableKernel {
 public:
  ResumableKernel(Module& module, const ModuleFacts& facts, CodeWriter& code, Suspender& suspender, Local step,
                  ResumableLabels labels)
      : module_(module),
        facts_(facts),
        code_(code),
        editor_(code.editor()),
        suspender_(suspender),
        step_(step),
        labels_(labels) {}

  Word write(std::span<const Function* const> functions) {
    kernel_ = functions.back();
    code_.start_block(labels_.resume);
    // Volatile, or the optimiser would jump straight to each step and make loops with several entries again.
    const Id step = code_.value(spv::OpLoad, step_.type, {step_.pointer, spv::MemoryAccessVolatileMask});
    switch_position_ = code_.position();
    code_.add({spv::OpSwitch, {step, labels_.suspended}});
    for (const Function* function : functions) declare(*function);
    for (const Function* function : functions) copy(*function);
    return routines_.at(kernel_->id()).first_step;
  }

 private:
  struct Routine {
    const Function* function;
    Word first_step;
    Local return_step;
  };

  struct PhiInput {
    Local slot;
    Id value;
  };

  // Gives everything that the function defines its place in the new code.
  void declare(const Function& function) {
    for (const Instruction& instruction : function.body) {
      const Id id = instruction.result();
      if (instruction.op == spv::OpLabel || stays_at_top(instruction)) {
        renamed_[id] = editor_.new_id();
      } else if (has_result_type(instruction) && facts_.types.layout(instruction.operands[0])) {
        homes_[id] = code_.local(instruction.operands[0]);
      }
      if (instruction.op != spv::OpPhi) continue;
      // Apart from its home, since one phi may feed another of the same block.
      const Local slot = phi_slots_[id] = code_.local(instruction.operands[0]);
      for (std::size_t at = 2; at + 1 < instruction.operands.size(); at += 2) {
        phi_inputs_[instruction.operands[at + 1]].push_back({slot, instruction.operands[at]});
      }
    }
    const Word first_step = add_step(renamed_.at(function.body.front().result()));
    routines_[function.id()] = {&function, first_step, code_.local(step_.type)};
    if (&function == kernel_) return;
    for (const Instruction& parameter : function.parameters) {
      homes_[parameter.result()] = code_.local(parameter.operands[0]);
    }
    if (const Id type = function.definition.operands[0]; facts_.types.layout(type)) {
      return_values_[function.id()] = code_.local(type);
    }
  }

  // An engine must be able to see that printf's strings are constants.
  bool stays_at_top(const Instruction& instruction) const {
    if (instruction.op != spv::OpBitcast) return instruction.op == spv::OpVariable;
    const auto pointer = facts_.types.pointer(instruction.operands[0]);
    const Id source = instruction.operands[2];
    return pointer && pointer->storage == spv::StorageClassUniformConstant && !facts_.value_types.contains(source);
  }

  Word add_step(Id label) {
    Words& cases = code_.at(switch_position_).operands;
    const auto number = static_cast<Word>(cases.size() / 2);
    cases.insert(cases.end(), {number, label});
    return number;
  }

  void start_block(Id label) {
    code_.start_block(label);
    at_hand_.clear();
  }

  Id read(Id id) {
    if (const auto renamed = renamed_.find(id); renamed != renamed_.end()) return renamed->second;
    const auto home = homes_.find(id);
    if (home == homes_.end()) return id;
    Id& value = at_hand_[id];
    if (value == 0) value = code_.load(home->second);
    return value;
  }

  void define(Id id, Id value) {
    const auto home = homes_.find(id);
    if (home == homes_.end()) return;
    code_.store(home->second, value);
    at_hand_[id] = value;
  }

  void copy_decorations(Id from, Id to) {
    const auto decorations = facts_.decorations.find(from);
    if (decorations == facts_.decorations.end()) return;
    for (const Instruction& note : decorations->second) {
      if (note.operands[1] != spv::DecorationFuncParamAttr) module_.annotations.emplace_back(note).operands[0] = to;
    }
  }

  bool is_cut(const Instruction& instruction) const {
    return suspender_.suspends_at(instruction) ||
           (instruction.op == spv::OpFunctionCall && routines_.contains(instruction.operands[2]));
  }

  // The first blocks of the loops that contain a cut.
  std::vector<Id> find_cut_loops(const Function& function) const {
    Edges predecessors;
    std::map<Id, std::vector<Id>> back_edges;  // a block comes after those that dominate it
    std::unordered_set<Id> earlier;
    std::unordered_set<Id> with_cut;
    Id block = 0;
    for (const Instruction& instruction : function.body) {
      if (instruction.op == spv::OpLabel) earlier.insert(block = instruction.result());
      if (is_cut(instruction)) with_cut.insert(block);
      for (const std::size_t at : facts_.targets_of(instruction)) {
        const Id target = instruction.operands[at];
        predecessors[target].push_back(block);
        if (earlier.contains(target)) back_edges[target].push_back(block);
      }
    }
    std::vector<Id> headers;
    for (auto& [header, pending] : back_edges) {
      std::unordered_set<Id> inside{header};
      while (!pending.empty()) {
        const Id member = pending.back();
        pending.pop_back();
        if (inside.insert(member).second) std::ranges::copy(predecessors[member], std::back_inserter(pending));
      }
      if (std::ranges::any_of(inside, [&](Id member) { return with_cut.contains(member); })) headers.push_back(header);
    }
    return headers;
  }

  // Resuming inside a loop gives it a second entry, on which PoCL's compiler recurses without end. So such a loop goes
  // round by way of the switch.
  void copy(const Function& function) {
    const std::vector<Id> headers = find_cut_loops(function);
    for (const Id header : headers) detours_[header] = editor_.new_id();
    copy_blocks(function);
    for (const Id header : headers) {
      start_block(detours_.at(header));
      go_to_step(editor_.constant(32, add_step(renamed_.at(header))), labels_.resume);
    }
  }

  void copy_blocks(const Function& function) {
    for (const Instruction& instruction : function.body) {
      switch (instruction.op) {
        case spv::OpLabel:
          block_ = instruction.result();
          start_block(renamed_.at(block_));
          break;
        case spv::OpPhi: define(instruction.result(), code_.load(phi_slots_.at(instruction.result()))); break;
        case spv::OpBranch:
        case spv::OpBranchConditional:
        case spv::OpSwitch: copy_branch(instruction); break;
        case spv::OpReturn:
        case spv::OpReturnValue: copy_return(function, instruction); break;
        // These describe a shape that the code no longer has.
        case spv::OpLoopMerge:
        case spv::OpSelectionMerge:
        case spv::OpLifetimeStart:
        case spv::OpLifetimeStop:
        case spv::OpLine:
        case spv::OpNoLine: break;
        default: copy_operation(instruction);
      }
    }
  }

  void copy_operation(Instruction instruction) {
    if (instruction.op == spv::OpExtInst && instruction.operands[2] != facts_.opencl_set) return;  // debug information
    const Id id = instruction.result();
    visit_inputs(instruction, facts_.opencl_set, [&](Id& input) { input = read(input); });
    if (suspender_.suspends_at(instruction)) {
      suspender_.before_suspending(instruction);
      const Id label = editor_.new_id();
      go_to_step(editor_.constant(32, add_step(label)), labels_.suspended);
      start_block(label);
      define(id, suspender_.after_resuming(instruction));
    } else if (is_cut(instruction)) {
      copy_call(instruction, routines_.at(instruction.operands[2]));
    } else if (!has_result_type(instruction)) {
      code_.add(std::move(instruction));
    } else if (renamed_.contains(id)) {
      copy_decorations(id, instruction.operands[1] = renamed_.at(id));
      code_.add_at_top(std::move(instruction));
    } else {
      const Id value = instruction.operands[1] = editor_.new_id();
      copy_decorations(id, value);
      code_.add(std::move(instruction));
      define(id, value);
    }
  }

  void go_to_step(Id step, Id through) {
    code_.store(step_, step);
    code_.branch(through);
  }

  // The callee may change a struct that it takes by value, so it gets one of its own.
  Id pass(const Instruction& parameter, Id argument) {
    const auto decorations = facts_.decorations.find(parameter.result());
    const auto pointer = facts_.types.pointer(parameter.operands[0]);
    const auto says_by_value = [](const Instruction& note) {
      return note.operands[1] == spv::DecorationFuncParamAttr &&
             note.operands.back() == spv::FunctionParameterAttributeByVal;
    };
    if (!pointer || decorations == facts_.decorations.end() ||
        std::ranges::none_of(decorations->second, says_by_value)) {
      return argument;
    }
    const Id own = code_.local(pointer->pointee).pointer;
    copy_decorations(parameter.result(), own);
    code_.store({own}, code_.load({argument, pointer->pointee}));
    return own;
  }

  void copy_call(const Instruction& call, const Routine& callee) {
    const Instructions& parameters = callee.function->parameters;
    for (std::size_t at = 0; at < parameters.size() && at + 3 < call.operands.size(); ++at) {
      define(parameters[at].result(), pass(parameters[at], call.operands[at + 3]));
    }
    const Id label = editor_.new_id();
    code_.store(callee.return_step, editor_.constant(32, add_step(label)));
    go_to_step(editor_.constant(32, callee.first_step), labels_.resume);
    start_block(label);
    if (const auto returned = return_values_.find(callee.function->id()); returned != return_values_.end()) {
      define(call.result(), code_.load(returned->second));
    }
  }

  void copy_return(const Function& function, const Instruction& instruction) {
    if (&function == kernel_) {
      suspender_.before_ending();
      code_.branch(labels_.suspended);
      return;
    }
    if (instruction.op == spv::OpReturnValue) code_.store(return_values_[function.id()], read(instruction.operands[0]));
    go_to_step(code_.load(routines_.at(function.id()).return_step), labels_.resume);
  }

  void copy_branch(Instruction branch) {
    for (const PhiInput& input : phi_inputs_[block_]) code_.store(input.slot, read(input.value));
    for (const std::size_t at : facts_.targets_of(branch)) {
      Id& target = branch.operands[at];
      const auto detour = detours_.find(target);
      target = detour == detours_.end() ? read(target) : detour->second;
    }
    if (branch.op != spv::OpBranch) branch.operands[0] = read(branch.operands[0]);
    code_.add(std::move(branch));
  }

  Module& module_;
  const ModuleFacts& facts_;
  CodeWriter& code_;
  Editor& editor_;
  Suspender& suspender_;
  Local step_;
  ResumableLabels labels_;

  const Function* kernel_ = nullptr;
  std::size_t switch_position_ = 0;
  std::unordered_map<Id, Routine> routines_;
  std::unordered_map<Id, Local> return_values_;
  std::unordered_map<Id, Id> renamed_;   // labels, and what stays at the top
  std::unordered_map<Id, Local> homes_;  // every other value
  std::unordered_map<Id, Id> detours_;   // by the first block of a loop
  std::unordered_map<Id, Local> phi_slots_;
  std::unordered_map<Id, std::vector<PhiInput>> phi_inputs_;  // by the block that they come from

  Id block_ = 0;              // the original block that is being copied
  std::map<Id, Id> at_hand_;  // the values that the current new block already has
};

}  // namespace

Word write_resumable_kernel(Module& module, const ModuleFacts& facts, std::span<const Function* const> functions,
                            CodeWriter& code, Suspender& suspender, Local step, ResumableLabels labels) {
  return ResumableKernel(module, facts, code, suspender, step, labels).write(functions);
}

}  // namespace hfb::spirv
