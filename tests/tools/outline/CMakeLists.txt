hfb_add_test(outline_test
  SOURCES fixture.cpp inputs_test.cpp large_test.cpp options_test.cpp
  LIBRARIES hfb_test_binaries hfb_outline hfb_backends
  DEPENDS hip_fatbin_forward)

# Tests compile these themselves. This target is never built: it gives clang-tidy their flags.
file(GLOB host_sources CONFIGURE_DEPENDS sources/*.c sources/*.cpp)
add_library(hfb_outline_sources OBJECT EXCLUDE_FROM_ALL ${host_sources})
