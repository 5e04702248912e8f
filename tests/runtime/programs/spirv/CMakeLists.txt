if(NOT TARGET device_cases OR NOT TARGET hfb_spirv_tools)
  return()
endif()

hfb_add_test(spirv_programs_test SOURCES programs_test.cpp support.cpp
  LIBRARIES hfb_spirv_rewrite hfb_spirv_tools DEPENDS hip-fatbin hfb_ze_cpu_driver)

if(NOT HFB_TRANSLATOR AND NOT HFB_SPIRV_BACKEND)
  return()
endif()

add_executable(guest)
add_library(guest_plugin MODULE)
set(guest_options OFFLOAD_ARCH spirv
  OPTIONS -B${PROJECT_SOURCE_DIR}/.toolchain/bin -std=c++20 -Wall -Wextra -Werror DEPENDS hfb_cc)
hip_fatbin_sources(guest guest.hip ${guest_options})
hip_fatbin_sources(guest_plugin guest.hip guest_plugin.hip ${guest_options})
target_compile_definitions(guest_plugin PRIVATE PLUGIN)
target_link_libraries(guest PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
hfb_add_test(cpu_engine_test SOURCES engine_test.cpp DEPENDS guest guest_plugin hip-fatbin hfb_ze_cpu_driver)

add_executable(intel_cases ../../../device/harness.cpp)
target_include_directories(intel_cases PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(intel_cases PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
hip_fatbin_sources(intel_cases intel/doubles.hip intel/host_functions.hip intel/memory.hip intel/two_gpus.hip
  OFFLOAD_ARCH spirv OPTIONS -B${PROJECT_SOURCE_DIR}/.toolchain/bin -Wall -Wextra -Werror DEPENDS hfb_cc)

hfb_add_test(intel_machines_test SOURCES intel_machines_test.cpp ../../../device/suite.cpp
  DEPENDS device_cases intel_cases hfb_ze_cpu_driver)
hfb_add_test(intel_driver_test SOURCES intel_driver_test.cpp support.cpp ../../../device/suite.cpp
  LIBRARIES hfb_level_zero hfb_spirv_tools DEPENDS device_cases intel_cases FULL)
