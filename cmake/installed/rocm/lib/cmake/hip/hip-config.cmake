# What find_package(hip) gets under toolchain.cmake, or with our hipcc on PATH:
# the portable headers and the runtime, by the names of AMD's targets.
if(TARGET hip::host)
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/../../../../../cmake/hip_fatbin/hip_fatbin-config.cmake)

add_library(hip::host INTERFACE IMPORTED)
target_link_libraries(hip::host INTERFACE hip_fatbin::hip_fatbin)
target_include_directories(hip::host INTERFACE
  $<TARGET_PROPERTY:hip_fatbin::hip_fatbin,INTERFACE_INCLUDE_DIRECTORIES>/hip_fatbin)

add_library(hip::amdhip64 INTERFACE IMPORTED)
target_link_libraries(hip::amdhip64 INTERFACE hip::host)

# AMD's also makes C++ sources HIP. Here only a C++ compiler that is hipcc does that.
add_library(hip::device INTERFACE IMPORTED)
target_link_libraries(hip::device INTERFACE hip::host)
if(CMAKE_CXX_COMPILER MATCHES "(^|/)hipcc$")
  set(_hfb_targets ${GPU_TARGETS})
  if(NOT _hfb_targets)
    set(_hfb_targets ${AMDGPU_TARGETS})
  endif()
  foreach(_hfb_target IN LISTS _hfb_targets)
    target_compile_options(hip::device INTERFACE $<$<COMPILE_LANGUAGE:CXX>:--offload-arch=${_hfb_target}>)
  endforeach()
endif()
