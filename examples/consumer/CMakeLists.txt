# A project of its own that uses hip-fatbin: the installed one, or else one that it fetches and builds.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

set(HIP_FATBIN_URL "" CACHE STRING "A git URL of hip-fatbin, to use in place of an installed one")
if(HIP_FATBIN_URL)
  include(FetchContent)
  FetchContent_Declare(hip_fatbin GIT_REPOSITORY ${HIP_FATBIN_URL} GIT_TAG main)
  FetchContent_MakeAvailable(hip_fatbin)
else()
  find_package(hip_fatbin 0.1 REQUIRED)
endif()

add_executable(squares)
hip_fatbin_sources(squares squares.hip)
