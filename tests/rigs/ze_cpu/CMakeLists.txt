# A Level Zero driver that runs kernels on the CPU engine, under the real loader. See docs/internals/spirv.md.
add_library(hfb_ze_cpu_driver MODULE command_list.cpp commands.cpp device.cpp driver.cpp events.cpp
  host_arena.cpp instrument.cpp memory.cpp modules.cpp sycl_modules.cpp unused_tables.cpp)
target_include_directories(hfb_ze_cpu_driver SYSTEM PRIVATE ${LEVEL_ZERO_INCLUDE_DIR})
target_link_libraries(hfb_ze_cpu_driver PRIVATE hfb_opencl)
target_link_options(hfb_ze_cpu_driver PRIVATE LINKER:-z,nodelete LINKER:-z,defs)
set_target_properties(hfb_ze_cpu_driver PROPERTIES
  OUTPUT_NAME ze_cpu_driver LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/rigs)
