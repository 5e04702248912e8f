# The backends against drivers that fail, machines of other kinds, and other releases of ROCr and Level Zero.
if(NOT TARGET device_cases OR NOT (HFB_TRANSLATOR OR HFB_SPIRV_BACKEND))
  return()
endif()

add_executable(driver_scenarios)
set(how OPTIONS -B${PROJECT_SOURCE_DIR}/.toolchain/bin -Wall -Wextra -Werror DEPENDS hfb_cc)
hip_fatbin_sources(driver_scenarios scenarios.hip OFFLOAD_ARCH gfx906 spirv ${how})
hip_fatbin_sources(driver_scenarios unbuildable.hip OFFLOAD_ARCH spirv ${how})

add_executable(amd_features)
hip_fatbin_sources(amd_features amd_features.hip OFFLOAD_ARCH gfx906 gfx90a gfx942 gfx1201 ${how})

add_executable(amd_features_compressed)
hip_fatbin_sources(amd_features_compressed amd_features.hip OFFLOAD_ARCH gfx906 gfx1201 ${how} OPTIONS --offload-compress)

add_executable(two_processes)
hip_fatbin_sources(two_processes two_processes.hip OFFLOAD_ARCH gfx906 ${how})

add_executable(first_call_race first_call_race.cpp)
target_link_libraries(first_call_race PRIVATE Threads::Threads hip_fatbin)
set_target_properties(first_call_race PROPERTIES ENABLE_EXPORTS ON CXX_VISIBILITY_PRESET default)

hfb_add_test(drivers_test
  SOURCES amd_features_test.cpp failures_test.cpp machines_test.cpp releases_test.cpp sharing_test.cpp
  DEPENDS amd_features driver_scenarios device_cases first_call_race hip-fatbin hfb_compat_6 hfb_sim_amd_gpu hfb_sim_kfd
    hfb_ze_cpu_driver hfb_rocr_interposer hfb_level_zero_interposer amd_features_compressed two_processes)
target_include_directories(drivers_test SYSTEM PRIVATE ${HSA_INCLUDE_DIR} ${LEVEL_ZERO_INCLUDE_DIR})
