# Built by `./dev bench` only.
add_executable(hfb_bench EXCLUDE_FROM_ALL
  cpu_kernels.cpp harness.cpp headers.cpp listing.cpp main.cpp outlining.cpp scaling.cpp sharing.cpp shim.cpp
  spirv.cpp start_up.cpp workload.cpp)
target_link_libraries(hfb_bench PRIVATE hfb_test_support)

# These two are C, so that the runtime under test pays for loading the C++ library.
add_executable(hfb_start_up_probe EXCLUDE_FROM_ALL start_up_probe.c)
target_include_directories(hfb_start_up_probe PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(hfb_start_up_probe PRIVATE ${CMAKE_DL_LIBS})

add_library(hfb_floor SHARED EXCLUDE_FROM_ALL floor_runtime.c)
target_include_directories(hfb_floor PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_options(hfb_floor PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/floor_runtime.map,-z,lazy)
set_target_properties(hfb_floor PROPERTIES
  OUTPUT_NAME amdhip64 SUFFIX .so.7 LIBRARY_OUTPUT_DIRECTORY floor C_VISIBILITY_PRESET default)

add_dependencies(hfb_bench hfb_start_up_probe hfb_floor hfb_compat_7 hip_fatbin_forward hfb_sim_amd_gpu hfb_sim_kfd)

add_executable(hfb_spirv_probe EXCLUDE_FROM_ALL spirv_probe.cpp)
target_link_libraries(hfb_spirv_probe PRIVATE hip_fatbin hfb_level_zero hfb_opencl)
add_dependencies(hfb_bench hfb_spirv_probe hfb_ze_cpu_driver hip-fatbin)

add_executable(hfb_scaling_probe EXCLUDE_FROM_ALL scaling_probe.cpp)
target_link_libraries(hfb_scaling_probe PRIVATE hip_fatbin)
add_dependencies(hfb_bench hfb_scaling_probe)

add_executable(hfb_cpu_kernels_probe EXCLUDE_FROM_ALL cpu_kernels_probe.cpp)
target_link_libraries(hfb_cpu_kernels_probe PRIVATE hip_fatbin hfb_opencl)
add_dependencies(hfb_bench hfb_cpu_kernels_probe)

add_executable(hfb_memory_probe EXCLUDE_FROM_ALL memory_probe.cpp)
add_dependencies(hfb_bench hfb_memory_probe)

# Its suite compiles it. This target is never built: it gives clang-tidy the flags.
add_library(hfb_sharing_probe OBJECT EXCLUDE_FROM_ALL sharing_probe.c)
target_include_directories(hfb_sharing_probe PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(hfb_sharing_probe PRIVATE LAST_WORD=0)
