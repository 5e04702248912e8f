# A stand-in for libhsakmt.so.1, under the real ROCr. See docs/simulator.md.
add_library(hfb_sim_amd_gpu SHARED
  address_space.cpp common.cpp dispatch.cpp events.cpp kernel_name.cpp packet_processor.cpp queue.cpp
  rocr_kernels.cpp settings.cpp thunk_memory.cpp thunk_queues.cpp thunk_topology.cpp)
target_include_directories(hfb_sim_amd_gpu PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(hfb_sim_amd_gpu PRIVATE -O2)
target_link_libraries(hfb_sim_amd_gpu PRIVATE Threads::Threads)
target_link_options(hfb_sim_amd_gpu PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/thunk.map LINKER:-z,nodelete)
set_target_properties(hfb_sim_amd_gpu PROPERTIES
  OUTPUT_NAME hsakmt SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/rigs/amd-gpu
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/thunk.map)
