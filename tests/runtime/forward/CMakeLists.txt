# libhip_fatbin_forward, and OpenMP's and SYCL's images in the core.
hfb_add_test(forward_test
  SOURCES forward_test.cpp
  LIBRARIES hfb_test_binaries hfb_format
  DEPENDS hip_fatbin_forward)

hfb_add_test(forward_full_test SOURCES vendors_test.cpp LIBRARIES hfb_test_binaries DEPENDS hip_fatbin_forward FULL)

# Tests compile these themselves. This target is never built: it gives clang-tidy their flags.
file(GLOB host_sources CONFIGURE_DEPENDS sources/*.c)
add_library(hfb_forward_sources OBJECT EXCLUDE_FROM_ALL ${host_sources})
target_include_directories(hfb_forward_sources PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(hfb_forward_sources PRIVATE
  _GNU_SOURCE ENTRY=first FIRST=100 NAME="name" VERSION=1 IMAGE_VERSION=2)
