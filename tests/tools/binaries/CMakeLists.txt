# The subcommands that read and write fat binaries, and the C API.
add_library(hfb_test_binaries STATIC fixture.cpp)
find_package(nlohmann_json REQUIRED)
target_link_libraries(hfb_test_binaries PUBLIC hfb_test_programs hfb_test_bundles PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(hfb_test_binaries hip-fatbin)

hfb_add_test(binaries_test
  SOURCES c_api_test.cpp check_test.cpp inputs_test.cpp list_test.cpp siblings_test.cpp writing_test.cpp
  LIBRARIES hfb_test_binaries hfb_inspect
  DEPENDS hfb_sim_kfd hfb_ze_cpu_driver)

hfb_add_test(binaries_full_test SOURCES vendor_test.cpp LIBRARIES hfb_test_binaries FULL)

# Tests compile these themselves. This target is never built: it gives clang-tidy their flags.
file(GLOB host_sources CONFIGURE_DEPENDS sources/*.c)
add_library(hfb_binaries_sources OBJECT EXCLUDE_FROM_ALL ${host_sources})
target_include_directories(hfb_binaries_sources PRIVATE ${PROJECT_SOURCE_DIR}/include)
