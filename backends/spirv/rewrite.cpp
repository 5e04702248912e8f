#include "backends/spirv/rewrite.h"

#include <array>

#include "backends/spirv/module_facts.h"
#include "backends/spirv/passes.h"

namespace hfb::spirv {
namespace {

// Strings are moved before variables are exported, which stops them being constant.
constexpr std::array kPortablePasses = {refuse_constructors, drop_compiler_lists,   export_inline_definitions,
                                        place_loop_merges,   separate_wrappers,     pass_dynamic_shared,
                                        move_printf_strings, widen_bool_parameters, export_variables};

Status adapt_to_cpu(Module& module, const StopLabels& stops, Rewritten& rewritten) {
  rewritten.static_shared_sizes = count_static_shared(module);
  HFB_TRY(rewritten.plans, schedule_threads(module, stops));
  HFB_CHECK(guard_divisions(module));
  HFB_CHECK(inline_functions(module));
  return add_address_kernel(module);
}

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
  HFB_TRY(const StopLabels stops, stop_threads(module, flavour != Flavour::opencl_cpu));
  rewritten.stops_threads = !stops.empty();
  HFB_CHECK(fix_warp_size(module));  // it looks for shared memory, which stopping threads can add
  HFB_TRY(rewritten.signatures, read_signatures(module));
  rewritten.prints = calls_printf(module);
  if (flavour == Flavour::opencl_cpu) {
    HFB_CHECK(adapt_to_cpu(module, stops, rewritten));
  } else {
    adapt_to_gpu(module, rewritten);
  }
  HFB_TRY(rewritten.words, encode(module));
  return rewritten;
}

}  // namespace hfb::spirv
