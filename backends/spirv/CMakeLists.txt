# The rewriting alone, which `hip-fatbin cc` also uses ahead of ocloc.
add_library(hfb_spirv_rewrite STATIC
  argument_block.cpp
  editor.cpp
  function_traits.cpp
  module_facts.cpp
  passes/add_address_kernel.cpp
  passes/drop_compiler_lists.cpp
  passes/drop_functions.cpp
  passes/export_inline_definitions.cpp
  passes/export_variables.cpp
  passes/fix_warp_size.cpp
  passes/guard_divisions.cpp
  passes/inline_functions.cpp
  passes/move_large_arguments.cpp
  passes/move_printf_strings.cpp
  passes/narrow_printf_floats.cpp
  passes/pass_dynamic_shared.cpp
  passes/refuse_constructors.cpp
  passes/schedule_threads.cpp
  passes/separate_wrappers.cpp
  passes/stop_threads.cpp
  passes/widen_bool_parameters.cpp
  printf_format.cpp
  rewrite.cpp
  threads/block_kernel.cpp
  threads/flow.cpp
  threads/kernel_parts.cpp
  threads/routine.cpp
  threads/scheduler.cpp
  threads/survey.cpp)
target_link_libraries(hfb_spirv_rewrite PUBLIC hfb_format)

# What the OpenCL and Level Zero backends share at run time.
add_library(hfb_spirv_runtime STATIC build_log.cpp described_kernel.cpp described_module.cpp)
target_link_libraries(hfb_spirv_runtime PUBLIC hfb_spirv_rewrite hfb_backend_common)
