# The rewriting alone, which `hip-fatbin cc` also uses ahead of ocloc.
add_library(hfb_spirv_rewrite STATIC
  argument_block.cpp
  editor.cpp
  module_facts.cpp
  passes/cpu.cpp
  passes/fix_warp_size.cpp
  passes/kernel_arguments.cpp
  passes/linkage.cpp
  passes/pass_dynamic_shared.cpp
  passes/place_loop_merges.cpp
  passes/printf.cpp
  passes/schedule_threads.cpp
  passes/stop_threads.cpp
  rewrite.cpp
  threads/analysis.cpp
  threads/block_kernel.cpp
  threads/flow.cpp
  threads/kernel_parts.cpp
  threads/routine.cpp
  threads/scheduler.cpp
  threads/thread_storage.cpp)
target_link_libraries(hfb_spirv_rewrite PUBLIC hfb_format)

# What the OpenCL and Level Zero backends share at run time.
add_library(hfb_spirv_runtime STATIC loaded_module.cpp)
target_link_libraries(hfb_spirv_runtime PUBLIC hfb_spirv_rewrite hfb_backend_common)
