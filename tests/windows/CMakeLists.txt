# These run the programs of the Windows build, which `./dev test --full` makes in build/windows.
add_executable(hfb_windows_tests linking_test.cpp process_test.cpp wine.cpp)
target_link_libraries(hfb_windows_tests PRIVATE hfb_inspect hfb_spirv_rewrite hfb_test_support GTest::gtest_main)
add_dependencies(hfb_windows_tests hip-fatbin)

# One process runs them all, so that they share one Wine server and what they compile.
add_test(NAME FullWindows.UnderWine COMMAND hfb_windows_tests)
set_tests_properties(FullWindows.UnderWine PROPERTIES
  LABELS full TIMEOUT 2400 SKIP_REGULAR_EXPRESSION "PASSED  \\] 0 tests.\n(\\[  SKIPPED [^\n]*\n)+$")
