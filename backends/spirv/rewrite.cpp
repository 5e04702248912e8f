#include "backends/spirv/rewrite.h"

#include <array>

#include "backends/spirv/passes.h"

namespace hfb::spirv {
namespace {

// Strings are moved before variables are exported, which stops them being constant.
constexpr std::array kPortablePasses = {refuse_constructors, drop_compiler_lists, separate_wrappers,
                                        pass_dynamic_shared, move_printf_strings, widen_bool_parameters,
                                        fix_warp_size,       export_variables};
constexpr std::array kCpuPasses = {schedule_warps, inline_functions, add_address_kernel};

}  // namespace

Result<Rewritten> rewrite(Bytes image, Flavour flavour) {
  HFB_TRY(Module module, parse(image));
  Rewritten rewritten;
  HFB_TRY(rewritten.variables, read_variables(module));
  for (const auto pass : kPortablePasses) HFB_CHECK(pass(module));
  HFB_TRY(rewritten.signatures, read_signatures(module));
  rewritten.prints = calls_printf(module);
  if (flavour == Flavour::opencl_cpu) {
    for (const auto pass : kCpuPasses) HFB_CHECK(pass(module));
  }
  HFB_TRY(rewritten.words, encode(module));
  return rewritten;
}

}  // namespace hfb::spirv
