// For a loop with `#pragma unroll` or its kin, llvm-spirv 19 may put the OpLoopMerge ahead of the loop's test. That is
// not valid: it belongs just before the branch.
#include <algorithm>

#include "backends/spirv/passes.h"

namespace hfb::spirv {

Status place_loop_merges(Module& module) {
  for (Function& function : module.functions) {
    Instructions& body = function.body;
    for (auto block = body.begin(); block != body.end();) {
      const auto end = std::ranges::find(block + 1, body.end(), spv::OpLabel, &Instruction::op);
      const auto merge = std::ranges::find(block, end - 1, spv::OpLoopMerge, &Instruction::op);
      if (merge != end - 1) std::rotate(merge, merge + 1, end - 1);
      block = end;
    }
  }
  return {};
}

}  // namespace hfb::spirv
