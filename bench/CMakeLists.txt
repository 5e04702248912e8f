# Built by `./dev bench` only.
add_executable(hfb_bench EXCLUDE_FROM_ALL
  calls.cpp cpu_kernels.cpp harness.cpp headers.cpp listing.cpp main.cpp outlining.cpp programs.cpp scaling.cpp
  sharing.cpp shim.cpp spirv.cpp start_up.cpp workload.cpp ${PROJECT_SOURCE_DIR}/tests/runtime/libraries/tiny_model.cpp)
target_link_libraries(hfb_bench PRIVATE hfb_test_support)

# These two are C, so that the runtime under test pays for loading the C++ library.
add_executable(hfb_start_up_probe EXCLUDE_FROM_ALL start_up_probe.c)
target_include_directories(hfb_start_up_probe PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(hfb_start_up_probe PRIVATE ${CMAKE_DL_LIBS})

hfb_exported_names(all_calls "[0-9.]+" yes)
hfb_hip_nodes(floor_nodes ${all_calls})
file(CONFIGURE OUTPUT floor.map CONTENT "${floor_nodes}")
add_library(hfb_floor SHARED EXCLUDE_FROM_ALL floor/calls.c floor/start_up.c)
target_include_directories(hfb_floor PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_options(hfb_floor PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/floor.map,--undefined-version,-z,lazy)
set_target_properties(hfb_floor PROPERTIES
  OUTPUT_NAME amdhip64 SUFFIX .so.7 LIBRARY_OUTPUT_DIRECTORY floor C_VISIBILITY_PRESET default)

add_dependencies(hfb_bench hfb_start_up_probe hfb_floor hfb_compat_7 hip_fatbin_forward hfb_sim_amd_gpu hfb_sim_kfd)

# They ask for a libamdhip64.so.7, and each run gives them one of the three.
foreach(probe calls idle)
  add_executable(hfb_${probe}_probe EXCLUDE_FROM_ALL ${probe}_probe.cpp)
  target_include_directories(hfb_${probe}_probe PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(hfb_${probe}_probe PRIVATE hfb_floor)
  target_link_options(hfb_${probe}_probe PRIVATE LINKER:--allow-shlib-undefined)
  set_target_properties(hfb_${probe}_probe PROPERTIES SKIP_BUILD_RPATH ON)
  add_dependencies(hfb_bench hfb_${probe}_probe)
endforeach()

add_library(hfb_usage_probe MODULE EXCLUDE_FROM_ALL usage_probe.cpp)
target_include_directories(hfb_usage_probe PRIVATE ${PROJECT_SOURCE_DIR})
add_dependencies(hfb_bench hfb_usage_probe hfb_compat_6)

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
target_include_directories(hfb_memory_probe PRIVATE ${PROJECT_SOURCE_DIR})
add_dependencies(hfb_bench hfb_memory_probe)

# Its suite compiles it. This target is never built: it gives clang-tidy the flags.
add_library(hfb_sharing_probe OBJECT EXCLUDE_FROM_ALL sharing_probe.c)
target_include_directories(hfb_sharing_probe PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(hfb_sharing_probe PRIVATE LAST_WORD=0)
