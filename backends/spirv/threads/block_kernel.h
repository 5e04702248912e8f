// Rewrites a kernel so that one work-item runs whole blocks, as block_plan.h describes.
//
// The regions of the kernel, and of the resumable functions that it reaches, are copied into the scheduler's loops. A
// value that a later region uses is computed again there if it depends only on the thread's indices and the kernel's
// arguments, and is otherwise kept in the thread's memory. So are all variables. A recursive function keeps both in a
// frame on the thread's stack.
#pragma once

#include "backends/spirv/passes.h"
#include "backends/spirv/threads/analysis.h"

namespace hfb::spirv {

struct BlockKernel {
  Function function;  // with the id and the first parameters of the original, and no other id of it
  BlockPlan plan;
};

// Only the kernel and resumable functions may read built-in variables. Decorations are added to the module.
// Fails with Errc::unsupported or Errc::damaged.
Result<BlockKernel> write_block_kernel(Module& module, Editor& editor, const ThreadAnalysis& analysis,
                                       const StopLabels& stops, const Function& kernel);

}  // namespace hfb::spirv
