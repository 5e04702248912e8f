cmake_minimum_required(VERSION 3.25)
project(hip_fatbin VERSION 0.2.0 DESCRIPTION "HIP-compatible runtime and fat binary tools" LANGUAGES C CXX)

option(HIP_FATBIN_DEVELOPER "Build the tests, rigs and benchmarks, with warnings" OFF)
option(HIP_FATBIN_WERROR "In a developer's build, treat warnings as errors" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

include(GNUInstallDirs)
find_package(Threads REQUIRED)

# What differs by system is in pairs of files, whose names end in `_linux` and `_windows`.
string(TOLOWER ${CMAKE_SYSTEM_NAME} HFB_OS)
include(cmake/dependencies_${HFB_OS}.cmake)
include(cmake/exports.cmake)

if(HIP_FATBIN_DEVELOPER)
  # Designated initialisers leave fields out on purpose.
  add_compile_options(-Wall -Wextra -Wconversion $<$<BOOL:${HIP_FATBIN_WERROR}>:-Werror> -Wno-missing-field-initializers)
endif()

add_subdirectory(runtime)
add_subdirectory(backends)
include(cmake/libraries_${HFB_OS}.cmake)

# The HIP headers go one folder down, where they cannot shadow ROCm's.
install(FILES include/hip_fatbin.h include/hip_fatbin_sycl.hpp TYPE INCLUDE)
install(DIRECTORY include/hip DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/hip_fatbin)

# For Windows there are the DLLs alone. The command runs on the machine that builds, and so do the tests, through Wine.
if(WIN32)
  if(HIP_FATBIN_DEVELOPER)
    add_subdirectory(tests/windows/cross EXCLUDE_FROM_ALL)
  endif()
  return()
endif()

include(cmake/drop_in_libraries.cmake)
add_subdirectory(tools)
include(cmake/package.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/debian_package.cmake)
endif()

if(HIP_FATBIN_DEVELOPER)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
