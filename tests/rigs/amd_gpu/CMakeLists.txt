# A stand-in for libhsakmt.so.1, under the real ROCr. See docs/simulator.md.
add_library(hfb_sim_amd_gpu SHARED
  address_space.cpp common.cpp dispatch.cpp events.cpp kernel_name.cpp packet_order.cpp packet_processor.cpp
  queue.cpp rocr_kernels.cpp settings.cpp thunk_memory.cpp thunk_queues.cpp thunk_topology.cpp
  gfx9/data_share.cpp gfx9/interpreter.cpp gfx9/launch.cpp gfx9/scalar_alu.cpp gfx9/scalar_memory.cpp
  gfx9/transfer.cpp gfx9/vector_compare.cpp gfx9/vector_decode.cpp gfx9/vector_float.cpp gfx9/vector_integer.cpp
  gfx9/vector_memory.cpp gfx9/vector_operands.cpp gfx9/wave.cpp)
target_include_directories(hfb_sim_amd_gpu PRIVATE ${PROJECT_SOURCE_DIR})
# An instruction decides for itself whether a multiply and an add are fused.
target_compile_options(hfb_sim_amd_gpu PRIVATE -O2 -ffp-contract=off -fno-math-errno)
target_link_libraries(hfb_sim_amd_gpu PRIVATE Threads::Threads)
target_link_options(hfb_sim_amd_gpu PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/thunk.map LINKER:-z,nodelete)
set_target_properties(hfb_sim_amd_gpu PROPERTIES
  OUTPUT_NAME hsakmt SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/rigs/amd-gpu
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/thunk.map)

add_subdirectory(tests)
