#include "backends/spirv/editor.h"

#include <algorithm>

namespace hfb::spirv {

Editor::Editor(Module& module) : module_(module) {
  for (const Instruction& global : module.globals) {
    if (global.op < spv::OpTypeVoid || global.op > spv::OpTypeFunction) continue;
    types_.emplace(std::pair(global.op, Words(global.operands.begin() + 1, global.operands.end())), global.result());
  }
}

Id Editor::type(spv::Op op, const Words& operands) {
  Id& id = types_[{op, operands}];
  if (id == 0) {
    id = new_id();
    Words& declared = module_.globals.emplace_back(Instruction{op, {id}}).operands;
    declared.insert(declared.end(), operands.begin(), operands.end());
  }
  return id;
}

Id Editor::integer_type(Word bits) {
  if (bits == 8) require(spv::CapabilityInt8);
  if (bits == 64) require(spv::CapabilityInt64);
  return type(spv::OpTypeInt, {bits, 0});
}

Id Editor::add_global(spv::Op op, Id type, const Words& operands) {
  const Id id = new_id();
  Words& declared = module_.globals.emplace_back(Instruction{op, {type, id}}).operands;
  declared.insert(declared.end(), operands.begin(), operands.end());
  return id;
}

Id Editor::constant(Word bits, std::uint64_t value) {
  Id& id = constants_[{bits, value}];
  if (id == 0) {
    Words words{static_cast<Word>(value)};
    if (bits == 64) words.push_back(static_cast<Word>(value >> 32));
    id = add_global(spv::OpConstant, integer_type(bits), words);
  }
  return id;
}

void Editor::require(spv::Capability capability) {
  const auto declares = [&](const Instruction& declared) { return declared.operands[0] == capability; };
  if (std::ranges::none_of(module_.capabilities, declares)) {
    module_.capabilities.push_back({spv::OpCapability, {capability}});
  }
}

Id Editor::compute(Instructions& code, spv::Op op, Id type, Words inputs) {
  const Id id = new_id();
  inputs.insert(inputs.begin(), {type, id});
  code.push_back({op, std::move(inputs)});
  return id;
}

Id Editor::add_parameter(Function& function, Id type) {
  const Id id = new_id();
  function.parameters.push_back({spv::OpFunctionParameter, {type, id}});
  update_type(function);
  return id;
}

void Editor::update_type(Function& function) {
  Words signature{function.definition.operands[0]};
  for (const Instruction& parameter : function.parameters) signature.push_back(parameter.operands[0]);
  function.definition.operands[3] = type(spv::OpTypeFunction, signature);
}

std::unordered_set<Id> kernel_ids(const Module& module) {
  std::unordered_set<Id> ids;
  for (const Instruction& entry : module.entry_points) ids.insert(entry.operands[1]);
  return ids;
}

Edges find_callers(const Module& module) {
  Edges callers;
  for (const Function& function : module.functions) {
    for (const Instruction& instruction : function.body) {
      if (instruction.op == spv::OpFunctionCall) callers[instruction.operands[2]].push_back(function.id());
    }
  }
  return callers;
}

bool takes_address_of(const Module& module, const std::unordered_set<Id>& functions) {
  return std::ranges::any_of(module.globals, [&](const Instruction& global) {
    return global.op == spv::OpConstantFunctionPointerINTEL && functions.contains(global.operands[2]);
  });
}

void spread(std::unordered_set<Id>& ids, const Edges& edges) {
  std::vector<Id> pending(ids.begin(), ids.end());
  while (!pending.empty()) {
    const auto found = edges.find(pending.back());
    pending.pop_back();
    if (found == edges.end()) continue;
    for (const Id next : found->second) {
      if (ids.insert(next).second) pending.push_back(next);
    }
  }
}

Id opencl_instruction_set(const Module& module) {
  for (const Instruction& import : module.imports) {
    if (import.op == spv::OpExtInstImport && import.text(1) == "OpenCL.std") return import.result();
  }
  return 0;
}

void prepend(Function& function, const Instructions& code) {
  if (code.empty()) return;
  // Debug instructions may lie among the variables, so the whole first block is searched.
  auto place = function.body.begin() + 1;
  for (auto at = place; at != function.body.end() && at->op != spv::OpLabel; ++at) {
    if (at->op == spv::OpVariable) place = at + 1;
  }
  function.body.insert(place, code.begin(), code.end());
}

void strip_annotations(Module& module, const std::unordered_set<Id>& ids) {
  if (ids.empty()) return;
  const auto is_stripped = [&](const Instruction& note) {
    return (note.op == spv::OpName || note.op == spv::OpDecorate) && ids.contains(note.operands[0]);
  };
  std::erase_if(module.debug, is_stripped);
  std::erase_if(module.annotations, is_stripped);
  for (Instruction& note : module.annotations) {
    if (note.op != spv::OpGroupDecorate) continue;
    Words& words = note.operands;
    words.erase(std::remove_if(words.begin() + 1, words.end(), [&](Id id) { return ids.contains(id); }), words.end());
  }
}

void export_as(Module& module, Id id, std::string_view name) {
  Words linkage{id, spv::DecorationLinkageAttributes};
  append_text(linkage, name);
  linkage.push_back(spv::LinkageTypeExport);
  module.annotations.push_back({spv::OpDecorate, std::move(linkage)});
}

void drop_functions(Module& module, const std::unordered_set<Id>& ids) {
  std::unordered_set<Id> unnamed;
  for (Function& function : module.functions) {
    if (!ids.contains(function.id()) || function.body.empty()) continue;
    unnamed.insert(function.id());
    for (const Instruction& instruction : function.body) unnamed.insert(instruction.result());
    function.body = {function.body.front(), {spv::OpUnreachable}};
  }
  strip_annotations(module, unnamed);
  std::erase_if(module.entry_points, [&](const Instruction& entry) { return ids.contains(entry.operands[1]); });
  std::erase_if(module.execution_modes, [&](const Instruction& mode) { return ids.contains(mode.operands[0]); });
}

void list_in_interface(const Module& module, Instruction& entry_point, std::span<const Id> variables) {
  if (module.header.version < version_word(1, 4)) return;
  entry_point.operands.insert(entry_point.operands.end(), variables.begin(), variables.end());
}

}  // namespace hfb::spirv
