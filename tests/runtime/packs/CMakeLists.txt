# Device code that lies outside its binary: packs, kpack archives and the shared cache.
hfb_add_test(packs_test
  SOURCES format_test.cpp loading_test.cpp
  LIBRARIES hfb_test_binaries hfb_store)

# Tests compile these themselves. This target is never built: it gives clang-tidy their flags.
add_library(hfb_packs_sources OBJECT EXCLUDE_FROM_ALL sources/embedded.c sources/steps.c)
target_include_directories(hfb_packs_sources PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
