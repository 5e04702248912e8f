find_program(HFB_CLANG NAMES clang++-19 clang++-22)
if(NOT HFB_CLANG)
  message(STATUS "The device tests are left out: they need clang 19 or 22")
  return()
endif()
find_program(HFB_TRANSLATOR llvm-spirv-19 HINTS ${PROJECT_SOURCE_DIR}/.toolchain/bin)
find_program(HFB_SPIRV_BACKEND llc-22)

set(cases
  cases/amd_builtins.hip
  cases/api_devices.hip
  cases/api_extended.hip
  cases/api_graphs.hip
  cases/api_memory.hip
  cases/api_memory_kinds.hip
  cases/api_modules.hip
  cases/api_optional.hip
  cases/api_pools.hip
  cases/api_streams.hip
  cases/api_volumes.hip
  cases/api_words.hip
  cases/assert.hip
  cases/atomics.hip
  cases/complex.hip
  cases/cooperation.hip
  cases/floats_16.hip
  cases/floats_8.hip
  cases/integers.hip
  cases/language.hip
  cases/launch.hip
  cases/maths.hip
  cases/ordering.hip
  cases/printf.hip
  cases/rounding.hip
  cases/shared_memory.hip
  cases/special_functions.hip
  cases/variables.hip
  cases/warp.hip
  cases/warp_masks.hip)
set(rdc_cases cases/rdc_callee.hip cases/rdc_caller.hip)

set(targets gfx906)
if(HFB_TRANSLATOR OR HFB_SPIRV_BACKEND)
  list(APPEND targets spirv)
endif()

# One program holds every case for every backend. It is rebuilt when `cc` changes, but not when a backend does.
add_executable(device_cases harness.cpp)
target_include_directories(device_cases PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(device_cases PRIVATE Threads::Threads)
set(how OFFLOAD_ARCH ${targets} OPTIONS -B${PROJECT_SOURCE_DIR}/.toolchain/bin -O2 -Wall -Wextra -Werror DEPENDS hfb_cc)
hip_fatbin_sources(device_cases ${cases} ${how})
hip_fatbin_sources(device_cases ${rdc_cases} RDC ${how})

hfb_add_test(device_test SOURCES device_test.cpp suite.cpp DEPENDS device_cases hfb_sim_kfd)
hfb_add_test(device_chips_test SOURCES chips_test.cpp suite.cpp DEPENDS hip-fatbin hfb_sim_kfd FULL)
hfb_add_test(device_variants_test SOURCES variants_test.cpp suite.cpp DEPENDS hip-fatbin hfb_sim_amd_gpu PROGRAMS)
