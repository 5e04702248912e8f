# What find_package(hiprtc) gets, by the name of AMD's target.
include(${CMAKE_CURRENT_LIST_DIR}/../hip/hip-config.cmake)
if(NOT TARGET hiprtc::hiprtc)
  add_library(hiprtc::hiprtc INTERFACE IMPORTED)
  target_link_libraries(hiprtc::hiprtc INTERFACE hip_fatbin::rtc hip::host)
endif()
