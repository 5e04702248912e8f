# The simulated GPU, and the two ways in which the real ROCr reaches it. See docs/internals/simulator.md.
add_library(hfb_sim_core OBJECT
  address_space.cpp boards.cpp common.cpp dispatch.cpp events.cpp kernel_name.cpp packet_order.cpp packet_processor.cpp
  queue.cpp rocr_kernels.cpp settings.cpp topology.cpp transfer_kernels.cpp
  gfx9/data_share.cpp gfx9/interpreter.cpp gfx9/launch.cpp gfx9/scalar_alu.cpp gfx9/scalar_memory.cpp
  gfx9/transfer.cpp gfx9/vector_compare.cpp gfx9/vector_decode.cpp gfx9/vector_float.cpp gfx9/vector_integer.cpp
  gfx9/vector_memory.cpp gfx9/vector_operands.cpp gfx9/wave.cpp
  gfx9/texel.cpp gfx9/texture_memory.cpp)
target_include_directories(hfb_sim_core PUBLIC ${PROJECT_SOURCE_DIR})
# An instruction decides for itself whether a multiply and an add are fused.
target_compile_options(hfb_sim_core PRIVATE -O2 -ffp-contract=off -fno-math-errno)
target_link_libraries(hfb_sim_core PUBLIC Threads::Threads)

function(hfb_add_sim_driver name folder)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  add_library(${name} SHARED ${ARGN})
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/exports.map)
  target_compile_options(${name} PRIVATE -O2)
  target_link_libraries(${name} PRIVATE hfb_sim_core)
  target_link_options(${name} PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete LINKER:-z,defs)
  set_target_properties(${name} PROPERTIES LINK_DEPENDS ${exports})
endfunction()

# For the system's ROCr, from 5.2 to 6.1, a stand-in for libhsakmt.so.1.
hfb_add_sim_driver(hfb_sim_amd_gpu thunk allocations.cpp later_releases.cpp memory.cpp queues.cpp topology.cpp)
# It must not see the thunk's own declarations.
set_source_files_properties(thunk/later_releases.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(hfb_sim_amd_gpu PROPERTIES
  OUTPUT_NAME hsakmt SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/rigs/amd-gpu)

# From 6.3 the thunk is inside ROCr, so this one is preloaded and stands in for the kernel's driver.
hfb_add_sim_driver(hfb_sim_kfd kfd
  buffers.cpp copy_engine.cpp device.cpp exported_buffer.cpp libc.cpp libdrm.cpp queues.cpp requests.cpp
  shared_pages.cpp sysfs.cpp)
target_include_directories(hfb_sim_kfd PRIVATE kfd/include)
# With a C++ library of its own, so that a benchmark still pays for loading the shared one.
target_link_options(hfb_sim_kfd PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(hfb_sim_kfd PROPERTIES OUTPUT_NAME sim_kfd LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/rigs)
# It must see the fortified functions undefined, which only the first file of a batch could arrange.
set_source_files_properties(kfd/libc.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_subdirectory(tests)
