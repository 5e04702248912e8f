pkg_check_modules(spirv_tools IMPORTED_TARGET SPIRV-Tools)
if(NOT spirv_tools_FOUND)
  message(STATUS "The SPIR-V unit tests are left out: they need SPIRV-Tools")
  return()
endif()

add_library(hfb_spirv_tools STATIC spirv_tools.cpp)
target_link_libraries(hfb_spirv_tools PUBLIC hfb_format PRIVATE PkgConfig::spirv_tools)

hfb_add_test(spirv_test
  SOURCES disk_cache_test.cpp level_zero_test.cpp reading_test.cpp rewriting_test.cpp
  LIBRARIES hfb_level_zero hfb_spirv_tools
  DEPENDS hfb_ze_cpu_driver)
