add_executable(hfb_kernel_runner runner.cpp)
target_include_directories(hfb_kernel_runner PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(hfb_kernel_runner PRIVATE hip_fatbin)

add_library(hfb_generated_kernels STATIC comparison.cpp fragment.cpp generator.cpp grammar.cpp)
target_link_libraries(hfb_generated_kernels PUBLIC hfb_test_support)
add_dependencies(hfb_generated_kernels hfb_kernel_runner hip-fatbin hfb_sim_amd_gpu hfb_ze_cpu_driver)

hfb_add_test(generated_kernels_test SOURCES kernels_test.cpp widths_test.cpp LIBRARIES hfb_generated_kernels)

# `./dev fuzz kernels` runs this.
add_executable(hfb_fuzz_kernels EXCLUDE_FROM_ALL long_run.cpp)
target_link_libraries(hfb_fuzz_kernels PRIVATE hfb_generated_kernels)
