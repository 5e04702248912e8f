# The backends against drivers that fail, machines of other kinds, and other releases of ROCr and Level Zero.
if(NOT TARGET device_cases OR NOT (HFB_TRANSLATOR OR HFB_SPIRV_BACKEND))
  return()
endif()

add_executable(driver_scenarios)
set(how OPTIONS -B${PROJECT_SOURCE_DIR}/.toolchain/bin -Wall -Wextra -Werror DEPENDS hfb_cc)
hip_fatbin_sources(driver_scenarios scenarios.hip OFFLOAD_ARCH gfx906 spirv ${how})
hip_fatbin_sources(driver_scenarios unbuildable.hip OFFLOAD_ARCH spirv ${how})

hfb_add_test(drivers_test
  SOURCES failures_test.cpp machines_test.cpp releases_test.cpp
  DEPENDS driver_scenarios device_cases hfb_sim_amd_gpu hfb_ze_cpu_driver hfb_rocr_interposer hfb_level_zero_interposer)
target_include_directories(drivers_test SYSTEM PRIVATE ${HSA_INCLUDE_DIR} ${LEVEL_ZERO_INCLUDE_DIR})
