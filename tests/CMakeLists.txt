find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(support)

# hfb_add_test(NAME SOURCES file... [LIBRARIES target...] [DEPENDS target...] [FULL])
# Only `./dev test --full` runs the tests of a FULL program, or those of any suite whose name starts with Full.
function(hfb_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg FULL "" "SOURCES;LIBRARIES;DEPENDS")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} hfb_test_support GTest::gtest_main)
  if(arg_DEPENDS)
    add_dependencies(${name} ${arg_DEPENDS})
  endif()
  set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
  if(arg_FULL)
    gtest_discover_tests(${name} ${discovery} PROPERTIES LABELS full TIMEOUT 2400)
  else()
    gtest_discover_tests(${name} ${discovery} TEST_FILTER "-Full*" PROPERTIES LABELS quick TIMEOUT 900)
    # ROCr spins while the simulator works, so the long runs are many times slower with a neighbour.
    gtest_discover_tests(${name} ${discovery} TEST_FILTER "Full*" PROPERTIES LABELS full TIMEOUT 2400 RUN_SERIAL ON)
  endif()
endfunction()

add_subdirectory(rigs)
add_subdirectory(spirv)
add_subdirectory(programs)
add_subdirectory(unit)
add_subdirectory(device)
add_subdirectory(tools)
add_subdirectory(conformance)
add_subdirectory(binaries)
add_subdirectory(packs)
add_subdirectory(programs/spirv) # after the device suite, which it reuses
