add_library(hfb_test_programs STATIC hip_project.cpp)
target_link_libraries(hfb_test_programs PUBLIC hfb_test_support)
add_dependencies(hfb_test_programs hfb_compat_5 hfb_compat_6 hfb_compat_7 hfb_run_unversioned hfb_sim_amd_gpu)

hfb_add_test(hfb_program_tests
  SOURCES against_amd_test.cpp churn_test.cpp drop_in_test.cpp hsa_test.cpp images_test.cpp lifecycle_test.cpp
    link_modes_test.cpp registration_test.cpp run_test.cpp
  DEPENDS hip-fatbin hfb_ze_cpu_driver
  LIBRARIES hfb_test_programs hfb_test_bundles hfb_format_elf)

hfb_add_test(hfb_amd_spirv_tests
  SOURCES amd_spirv_test.cpp
  DEPENDS hip-fatbin hfb_comgr_rig hfb_sim_kfd
  LIBRARIES hfb_test_programs hfb_format)

# Tests compile these themselves. This target is never built: it gives clang-tidy their flags.
file(GLOB host_sources CONFIGURE_DEPENDS sources/*.c sources/*.cpp)
add_library(hfb_program_sources OBJECT EXCLUDE_FROM_ALL ${host_sources} ${PROJECT_SOURCE_DIR}/bench/workload_library.c)
set(own_headers ${host_sources} ${PROJECT_SOURCE_DIR}/bench/workload_library.c)
list(FILTER own_headers EXCLUDE REGEX "random_numbers|sparse_axpy") # these two are written on AMD's
set_source_files_properties(${own_headers} PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include)
