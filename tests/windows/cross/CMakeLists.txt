# The part of the Windows build that only tests need. The tests in the folder above run it under Wine.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
set(CMAKE_UNITY_BUILD OFF)
add_compile_options(-O0 -Wa,-mbig-obj)

add_subdirectory(${PROJECT_SOURCE_DIR}/tests/rigs/windows rigs)

add_executable(host host.cpp)
target_link_libraries(host PRIVATE hfb_base)
target_link_options(host PRIVATE -municode)

find_path(GOOGLETEST_SOURCE_DIR googlemock/src/gmock-all.cc PATHS /usr/src/googletest NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(gtest ${GOOGLETEST_SOURCE_DIR}/googletest)
set(gmock ${GOOGLETEST_SOURCE_DIR}/googlemock)
add_library(hfb_googletest OBJECT ${gtest}/src/gtest-all.cc ${gmock}/src/gmock-all.cc ${gtest}/src/gtest_main.cc)
target_include_directories(hfb_googletest SYSTEM PUBLIC ${gtest}/include ${gmock}/include PRIVATE ${gtest} ${gmock})
target_compile_options(hfb_googletest PRIVATE -w)

set(tests ${PROJECT_SOURCE_DIR}/tests)
add_executable(unit_tests
  system_test.cpp
  ${PROJECT_SOURCE_DIR}/tools/conform/bundles.cpp
  ${tests}/runtime/packs/format_test.cpp
  ${tests}/support/kpacks.cpp
  ${tests}/unit/bundle_test.cpp
  ${tests}/unit/registry_test.cpp
  ${tests}/unit/selection_test.cpp)
target_link_libraries(unit_tests PRIVATE hfb_googletest hfb_registry hfb_compression)
set_target_properties(hfb_googletest unit_tests PROPERTIES UNITY_BUILD ON)
set_source_files_properties(system_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_custom_target(hfb_wine_programs DEPENDS host sycl8 unit_tests ze_loader)

# Tests compile these themselves. This target is never built: it gives clang-tidy their flags.
file(GLOB sources CONFIGURE_DEPENDS ../sources/*.c)
add_library(hfb_windows_sources OBJECT ${sources})
target_include_directories(hfb_windows_sources PRIVATE ${PROJECT_SOURCE_DIR}/include)
