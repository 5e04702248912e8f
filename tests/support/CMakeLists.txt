add_library(hfb_test_support STATIC backends.cpp files.cpp process.cpp stacks.cpp tools.cpp)
target_link_libraries(hfb_test_support PUBLIC hfb_base GTest::gmock)
# Test code is not worth optimising, and GoogleTest's macros are slow to.
target_compile_options(hfb_test_support PUBLIC -O0)
set_source_files_properties(files.cpp PROPERTIES COMPILE_DEFINITIONS
  "HFB_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";HFB_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")

add_library(hfb_test_bundles STATIC kpacks.cpp)
target_link_libraries(hfb_test_bundles PUBLIC hfb_conform_bundles PRIVATE zstd)
