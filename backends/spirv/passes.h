// The passes, which lie in passes/, each under a comment that says what it does and why. Each takes time in proportion
// to the module, and those for GPUs change nothing when they are run a second time.
#pragma once

#include <unordered_set>

#include "backends/spirv/threads/block_plan.h"
#include "runtime/format/spirv/interface.h"

namespace hfb::spirv {

Status refuse_constructors(Module& module);
Status drop_compiler_lists(Module& module);
Status export_inline_definitions(Module& module);
Status place_loop_merges(Module& module);
Status separate_wrappers(Module& module);
Status pass_dynamic_shared(Module& module);
Status move_printf_strings(Module& module);
Status widen_bool_parameters(Module& module);
Status fix_warp_size(Module& module);
Status export_variables(Module& module);

// The blocks through which a thread returns once it has stopped.
using StopLabels = std::unordered_set<Id>;
Result<StopLabels> stop_threads(Module& module, bool for_gpu);

bool calls_printf(const Module& module);

// Respells a format of C's. OpenCL has only `l` for a 64-bit integer, and no length for a double. The result is never
// longer.
std::string opencl_format(std::string_view format);

// For GPUs only. `signatures` are the module's.
void move_large_arguments(Module& module, const Signatures& signatures);

// For GPUs whose compiler has no doubles.
void narrow_printf_floats(Module& module);

// For OpenCL drivers for CPUs only. The first copies shared functions into each kernel, as inlining would.
Result<BlockPlans> schedule_threads(Module& module, const StopLabels& stops);
Status guard_divisions(Module& module);
Status inline_functions(Module& module);
Status add_address_kernel(Module& module);

}  // namespace hfb::spirv
