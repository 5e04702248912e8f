pkg_check_modules(spirv_tools IMPORTED_TARGET SPIRV-Tools)
if(NOT spirv_tools_FOUND)
  message(STATUS "The SPIR-V unit tests are left out: they need SPIRV-Tools")
  return()
endif()

hfb_add_test(spirv_test
  SOURCES disk_cache_test.cpp level_zero_test.cpp reading_test.cpp rewriting_test.cpp spirv_tools.cpp
  LIBRARIES hfb_level_zero PkgConfig::spirv_tools
  DEPENDS hfb_ze_cpu_driver)
