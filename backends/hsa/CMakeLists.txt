# The kernels that copy and fill are compiled now, by the newest clang that can, and embedded.
function(hfb_can_compile_builtins can_compile compiler)
  execute_process(
    COMMAND ${compiler} -x hip -std=c++20 -nogpuinc -nogpulib --cuda-device-only --no-gpu-bundle-output -O1
      --offload-arch=gfx906 -I${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/builtin/kernels.hip
      -o ${CMAKE_CURRENT_BINARY_DIR}/trial.hsaco
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${can_compile} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(HIP_FATBIN_KERNEL_COMPILER
  NAMES clang++-23 clang++-22 clang++-21 clang++-20 amdclang++ clang++-19 clang++-18 clang++-17 clang++
  PATHS /opt/rocm/bin VALIDATOR hfb_can_compile_builtins
  DOC "clang 17 or later, with lld, for the kernels that copy and fill on AMD GPUs; OFF for none")
if(NOT HIP_FATBIN_KERNEL_COMPILER)
  message(WARNING "Without clang 17 or later and its lld, AMD GPUs will copy row by row and have no cooperative launch")
endif()
set(builtin_images ${CMAKE_CURRENT_BINARY_DIR}/builtin_images.inc)
add_custom_command(OUTPUT ${builtin_images}
  COMMAND ${CMAKE_COMMAND} -DCOMPILER=${HIP_FATBIN_KERNEL_COMPILER} -DROOT=${PROJECT_SOURCE_DIR}
    -DOUTPUT=${builtin_images} -P ${CMAKE_CURRENT_SOURCE_DIR}/builtin/embed.cmake
  DEPENDS builtin/arguments.h builtin/embed.cmake builtin/kernels.hip ${PROJECT_SOURCE_DIR}/runtime/device/word_relation.h
  COMMENT "Compiling the built-in kernels for AMD GPUs"
  VERBATIM)
add_custom_target(hfb_builtin_images DEPENDS ${builtin_images})

add_library(hfb_hsa STATIC
  amd_spirv/code_object.cpp
  amd_spirv/comgr.cpp
  api.cpp
  backend.cpp
  batch.cpp
  builtin/builtin_kernels.cpp
  device.cpp
  device_printf.cpp
  expected_targets.cpp
  hostcall.cpp
  kernarg_memory.cpp
  kernel.cpp
  memory.cpp
  module.cpp
  place.cpp
  queue.cpp
  ring.cpp
  signal.cpp
  staging.cpp
  textures.cpp
  topology.cpp
  transfer.cpp
  virtual_memory.cpp)
add_dependencies(hfb_hsa hfb_builtin_images)
target_include_directories(hfb_hsa PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(hfb_hsa SYSTEM PUBLIC ${HSA_INCLUDE_DIR})
target_link_libraries(hfb_hsa PUBLIC hfb_device hfb_format_elf PRIVATE hfb_choice hfb_forward)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Without it a prefetch for writing is compiled as one for reading. Processors that lack the instruction ignore it.
  set_source_files_properties(ring.cpp PROPERTIES COMPILE_OPTIONS -mprfchw)
endif()
