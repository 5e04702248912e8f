# cmake --toolchain THIS_FILE builds a project that uses CMake's HIP language on hip-fatbin, with no ROCm.

# CMake looks for HIP's packages in a ROCm installation. This folder stands in for one.
set(CMAKE_HIP_COMPILER_ROCM_ROOT ${CMAKE_CURRENT_LIST_DIR}/rocm)
set(hip_DIR ${CMAKE_HIP_COMPILER_ROCM_ROOT}/lib/cmake/hip)
set(HIP_DIR ${hip_DIR})
set(hiprtc_DIR ${CMAKE_HIP_COMPILER_ROCM_ROOT}/lib/cmake/hiprtc)
set(CMAKE_HIP_PLATFORM amd)

# CMake alone would try only the name with no version. The order is that of `hip-fatbin cc`.
if(NOT CMAKE_HIP_COMPILER AND "$ENV{HIPCXX}" STREQUAL "")
  find_program(CMAKE_HIP_COMPILER NAMES clang++-19 clang++-22 clang++-21 clang++-20 clang++)
endif()

# To identify the compiler CMake runs it bare, and it would ask for ROCm's headers and libraries.
set(CMAKE_HIP_COMPILER_ID_TEST_FLAGS_FIRST "-v -c -nogpuinc -nogpulib")
