#include "backends/spirv/rewrite.h"

#include <array>

#include "backends/spirv/function_traits.h"
#include "backends/spirv/passes.h"

namespace hfb::spirv {
namespace {

// Strings are moved before variables are exported, which stops them being constant.
constexpr std::array kPortablePasses = {refuse_constructors,   drop_compiler_lists, export_inline_definitions,
                                        separate_wrappers,     pass_dynamic_shared, move_printf_strings,
                                        widen_bool_parameters, fix_warp_size,       export_variables};
constexpr std::array kCpuPasses = {schedule_warps, guard_divisions, inline_functions, add_address_kernel};

void adapt_to_gpu(Module& module, Rewritten& rewritten) {
  const bool keeps_doubles = rewritten.flavour != Flavour::without_doubles;
  if (!keeps_doubles) narrow_printf_floats(module);
  const FunctionTraits functions(module);
  rewritten.uses_doubles = !functions.use_doubles.empty();
  for (const Instruction& entry : module.entry_points) {
    const Id kernel = entry.operands[1];
    rewritten.traits.emplace(entry.text(2), KernelTraits{functions.use_doubles.contains(kernel),
                                                         functions.follow_pointers.contains(kernel)});
  }
  move_large_arguments(module, rewritten.signatures);
  if (!keeps_doubles) drop_functions(module, functions.use_doubles);
}

}  // namespace

Result<Rewritten> rewrite(Bytes image, Flavour flavour) {
  HFB_TRY(Module module, parse(image));
  Rewritten rewritten{flavour};
  HFB_TRY(rewritten.variables, read_variables(module));
  for (const auto pass : kPortablePasses) HFB_CHECK(pass(module));
  HFB_TRY(rewritten.signatures, read_signatures(module));
  rewritten.prints = calls_printf(module);
  if (flavour == Flavour::opencl_cpu) {
    for (const auto pass : kCpuPasses) HFB_CHECK(pass(module));
  } else {
    adapt_to_gpu(module, rewritten);
  }
  HFB_TRY(rewritten.words, encode(module));
  return rewritten;
}

}  // namespace hfb::spirv
