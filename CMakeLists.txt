cmake_minimum_required(VERSION 3.25)
project(hip_fatbin VERSION 0.1.0 LANGUAGES C CXX)

option(HIP_FATBIN_DEVELOPER "Build the tests, rigs and benchmarks, and treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

if(HIP_FATBIN_DEVELOPER)
  # Designated initialisers leave fields out on purpose.
  add_compile_options(-Wall -Wextra -Wconversion -Werror -Wno-missing-field-initializers)
endif()

add_subdirectory(runtime)
add_subdirectory(backends)
include(cmake/libraries.cmake)
add_subdirectory(tools)
include(cmake/hip_fatbin_sources.cmake)
include(cmake/package.cmake)

if(HIP_FATBIN_DEVELOPER)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
