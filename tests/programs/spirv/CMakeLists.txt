if(NOT TARGET device_cases OR NOT TARGET hfb_spirv_tools)
  return()
endif()

hfb_add_test(spirv_programs_test SOURCES programs_test.cpp support.cpp
  LIBRARIES hfb_spirv_rewrite hfb_spirv_tools DEPENDS hip-fatbin hfb_ze_cpu_driver)
hfb_add_test(intel_driver_test SOURCES intel_driver_test.cpp support.cpp ../../device/suite.cpp
  LIBRARIES hfb_level_zero hfb_spirv_tools DEPENDS device_cases FULL)
