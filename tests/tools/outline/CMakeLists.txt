hfb_add_test(outline_test
  SOURCES fixture.cpp folders_test.cpp inputs_test.cpp large_test.cpp options_test.cpp prune_test.cpp
  LIBRARIES hfb_test_binaries hfb_rewrite hfb_backends
  DEPENDS hip_fatbin_forward hfb_sim_kfd)

# Tests compile these themselves. This target is never built: it gives clang-tidy their flags.
file(GLOB host_sources CONFIGURE_DEPENDS sources/*.c sources/*.cpp)
add_library(hfb_outline_sources OBJECT EXCLUDE_FROM_ALL ${host_sources})
target_include_directories(hfb_outline_sources PRIVATE ${PROJECT_SOURCE_DIR}/include)
