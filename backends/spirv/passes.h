// The passes, one to a file in passes/. Each takes time in proportion to the module, and those for GPUs change nothing
// when they are run a second time. The top of each file says what it does and why.
#pragma once

#include <unordered_set>

#include "backends/spirv/threads/block_plan.h"
#include "runtime/format/spirv/interface.h"

namespace hfb::spirv {

Status refuse_constructors(Module& module);
Status drop_compiler_lists(Module& module);
Status export_inline_definitions(Module& module);
Status separate_wrappers(Module& module);
Status pass_dynamic_shared(Module& module);
Status move_printf_strings(Module& module);
Status widen_bool_parameters(Module& module);
Status fix_warp_size(Module& module);
Status export_variables(Module& module);

// The blocks through which a thread returns once it has stopped.
using StopLabels = std::unordered_set<Id>;
Result<StopLabels> stop_threads(Module& module, bool for_gpu);

bool is_printf(const Instruction& instruction, Id opencl_set);
bool calls_printf(const Module& module);

// For GPUs only. `signatures` are the module's.
void move_large_arguments(Module& module, const Signatures& signatures);

// For GPUs whose compiler has no doubles.
void narrow_printf_floats(Module& module);

// `ids` includes every caller of its members.
void drop_functions(Module& module, const std::unordered_set<Id>& ids);

// For OpenCL CPU engines only. The first copies shared functions into each kernel, as inlining would.
Result<BlockPlans> schedule_threads(Module& module, const StopLabels& stops);
Status guard_divisions(Module& module);
Status inline_functions(Module& module);
Status add_address_kernel(Module& module);

}  // namespace hfb::spirv
