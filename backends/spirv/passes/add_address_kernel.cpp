// OpenCL has no call that finds a variable, so a kernel is added that reports where they all are.
#include "backends/spirv/editor.h"
#include "backends/spirv/passes.h"
#include "backends/spirv/rewrite.h"

namespace hfb::spirv {

Status add_address_kernel(Module& module) {
  HFB_TRY(const Variables variables, read_variables(module));
  if (variables.empty()) return {};

  Editor editor(module);
  const Id address_type = editor.integer_type(64);
  const Id table_type = editor.pointer_type(spv::StorageClassCrossWorkgroup, address_type);
  const Id table = editor.new_id();
  Function kernel{{spv::OpFunction, {editor.type(spv::OpTypeVoid, {}), editor.new_id(), 0, 0}},
                  {{spv::OpFunctionParameter, {table_type, table}}},
                  {{spv::OpLabel, {editor.new_id()}}}};
  editor.update_type(kernel);

  std::vector<Id> listed;
  for (const auto& [name, variable] : variables) {
    const Id index = editor.constant(64, listed.size());
    const Id address = editor.new_id();
    const Id slot = editor.new_id();
    kernel.body.push_back({spv::OpConvertPtrToU, {address_type, address, variable.id}});
    kernel.body.push_back({spv::OpInBoundsPtrAccessChain, {table_type, slot, table, index}});
    kernel.body.push_back({spv::OpStore, {slot, address}});
    listed.push_back(variable.id);
  }
  kernel.body.push_back({spv::OpReturn});

  Instruction entry{spv::OpEntryPoint, {spv::ExecutionModelKernel, kernel.id()}};
  append_text(entry.operands, kAddressKernel);
  list_in_interface(module, entry, listed);
  module.entry_points.push_back(std::move(entry));
  module.functions.push_back(std::move(kernel));
  return {};
}

}  // namespace hfb::spirv
