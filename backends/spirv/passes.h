// The passes, one to a file in passes/. Each takes time in proportion to the module, and changes nothing when it is run
// a second time. The top of each file says what it does and why.
#pragma once

#include "runtime/format/spirv_module.h"

namespace hfb::spirv {

Status refuse_constructors(Module& module);
Status drop_compiler_lists(Module& module);
Status separate_wrappers(Module& module);
Status pass_dynamic_shared(Module& module);
Status move_printf_strings(Module& module);
Status widen_bool_parameters(Module& module);
Status fix_warp_size(Module& module);
Status export_variables(Module& module);

bool calls_printf(const Module& module);

// For OpenCL CPU engines only.
Status schedule_warps(Module& module);  // this one copies shared functions into each kernel, as inlining would
Status inline_functions(Module& module);
Status add_address_kernel(Module& module);

}  // namespace hfb::spirv
