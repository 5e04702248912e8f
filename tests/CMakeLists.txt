find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(support)

# hfb_add_test(NAME SOURCES file... [LIBRARIES target...] [DEPENDS target...] [FULL])
# FULL puts the program's tests in the tier that only `./dev test --full` runs.
function(hfb_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg FULL "" "SOURCES;LIBRARIES;DEPENDS")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} hfb_test_support GTest::gtest_main)
  if(arg_DEPENDS)
    add_dependencies(${name} ${arg_DEPENDS})
  endif()
  set(tier quick)
  if(arg_FULL)
    set(tier full)
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES LABELS ${tier} TIMEOUT 900)
endfunction()

add_subdirectory(rigs)
add_subdirectory(spirv)
add_subdirectory(programs)
add_subdirectory(unit)
add_subdirectory(device)
add_subdirectory(tools)
