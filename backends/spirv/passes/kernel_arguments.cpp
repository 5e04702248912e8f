// The passes that give a kernel's parameters a form that drivers take.
#include <algorithm>
#include "backends/spirv/argument_block.h"
#include "backends/spirv/editor.h"
#include "backends/spirv/passes.h"
#include "runtime/format/spirv/types.h"

namespace hfb::spirv {
namespace {

// No allocation promises more.
constexpr Word kBlockAlignment = 256;

class ArgumentMover {
 public:
  explicit ArgumentMover(Module& module) : module_(module), types_(module), editor_(module) {}

  void move(Function& kernel, const Signature& signature) {
    const Id byte_pointer = editor_.pointer_type(spv::StorageClassCrossWorkgroup, editor_.integer_type(8));
    const Id block = editor_.new_id();
    const std::vector<Parameter> places = source_parameters(signature);
    Instructions variables;
    Instructions fetches;
    for (std::size_t index = 0; index < places.size(); ++index) {
      const Id type = kernel.parameters[index].operands[0];
      const Id value = kernel.parameters[index].result();
      const Word alignment = signature.arguments[index].alignment;
      const Word known_alignment = std::min(alignment, kBlockAlignment);
      const Id place = editor_.new_id();
      fetches.push_back(
          {spv::OpInBoundsPtrAccessChain, {byte_pointer, place, block, editor_.constant(64, places[index].offset)}});
      replaced_.insert(value);
      if (const auto pointer = types_.pointer(type); pointer && pointer->storage == spv::StorageClassFunction) {
        const Id size = editor_.constant(64, places[index].size);
        variables.push_back({spv::OpVariable, {type, value, spv::StorageClassFunction}});
        fetches.push_back(
            {spv::OpCopyMemorySized, {value, place, size, spv::MemoryAccessAlignedMask, known_alignment}});
        notes_.push_back({spv::OpDecorate, {value, spv::DecorationAlignment, alignment}});
      } else {
        const Id typed = editor_.new_id();
        fetches.push_back(
            {spv::OpBitcast, {editor_.pointer_type(spv::StorageClassCrossWorkgroup, type), typed, place}});
        fetches.push_back({spv::OpLoad, {type, value, typed, spv::MemoryAccessAlignedMask, known_alignment}});
      }
    }
    prepend(kernel, fetches);
    prepend(kernel, variables);
    kernel.parameters.erase(kernel.parameters.begin() + 1, kernel.parameters.begin() + std::ssize(places));
    kernel.parameters.front().operands = {byte_pointer, block};
    editor_.update_type(kernel);
    // With these the compiler may put off each fetch until it is needed.
    for (const Word promise : {spv::FunctionParameterAttributeNoAlias, spv::FunctionParameterAttributeNoWrite}) {
      notes_.push_back({spv::OpDecorate, {block, spv::DecorationFuncParamAttr, promise}});
    }
  }

  void finish() {
    strip_annotations(module_, replaced_);
    module_.annotations.insert(module_.annotations.end(), notes_.begin(), notes_.end());
  }

 private:
  Module& module_;
  Types types_;
  Editor editor_;
  std::unordered_set<Id> replaced_;
  Instructions notes_;
};

}  // namespace

// OpenCL and Level Zero forbid bool as a kernel parameter. The kernel takes a byte instead, and compares it with zero.
Status widen_bool_parameters(Module& module) {
  const auto declared = std::ranges::find(module.globals, spv::OpTypeBool, &Instruction::op);
  if (declared == module.globals.end()) return {};
  const Id bool_type = declared->result();
  const std::unordered_set<Id> kernels = kernel_ids(module);
  Editor editor(module);
  std::unordered_set<Id> replaced;
  for (Function& function : module.functions) {
    if (!kernels.contains(function.id())) continue;
    Instructions comparisons;
    for (Instruction& parameter : function.parameters) {
      if (parameter.operands[0] != bool_type) continue;
      // The comparison takes over the parameter's id, so its uses need no change.
      const Id value = parameter.result();
      const Id byte_type = editor.integer_type(8);
      parameter.operands = {byte_type, editor.new_id()};
      const Id zero = editor.constant(8, 0);
      comparisons.push_back({spv::OpINotEqual, {bool_type, value, parameter.result(), zero}});
      replaced.insert(value);
    }
    if (comparisons.empty()) continue;
    prepend(function, comparisons);
    editor.update_type(function);
  }
  strip_annotations(module, replaced);
  return {};
}

// HIP programs pass up to 4 KiB of arguments, and Intel's compiler takes half of that. A kernel with more gets a
// pointer to its arguments instead, and starts by fetching them. Each fetch takes over its parameter's id.
void move_large_arguments(Module& module, const Signatures& signatures) {
  std::unordered_map<Id, const Signature*> large;
  std::unordered_set<std::string_view> seen;  // a damaged module may use a name twice, and the first has the signature
  for (const Instruction& entry : module.entry_points) {
    const Signature& signature = signatures.find(entry.text(2))->second;
    if (seen.insert(entry.text(2)).second && argument_block_size(signature) > 0) large[entry.operands[1]] = &signature;
  }
  if (large.empty()) return;
  ArgumentMover mover(module);
  for (Function& function : module.functions) {
    if (const auto kernel = large.extract(function.id())) mover.move(function, *kernel.mapped());
  }
  mover.finish();
}

}  // namespace hfb::spirv
