add_library(hfb_fuzz_targets STATIC targets.cpp)
target_link_libraries(hfb_fuzz_targets PRIVATE hfb_rewrite hfb_cc hfb_hsa hfb_spirv_runtime PUBLIC hfb_base)

# `./dev fuzz` builds this with the preset `fuzz`.
add_executable(hfb_fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
target_link_libraries(hfb_fuzzer PRIVATE hfb_fuzz_targets hfb_backends)
target_link_options(hfb_fuzzer PRIVATE -fsanitize=fuzzer)

# Writes the seeds that no installed tool does.
add_executable(hfb_write_seeds EXCLUDE_FROM_ALL write_seeds.cpp)
target_link_libraries(hfb_write_seeds PRIVATE hfb_test_support hfb_test_bundles)

hfb_add_test(hostile_input_test
  SOURCES limits_test.cpp properties_test.cpp
  LIBRARIES hfb_test_binaries hfb_fuzz_targets hfb_registry hfb_backends)
