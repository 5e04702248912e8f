# What find_package(hip) gets under toolchain.cmake: the portable headers and the runtime, by the names of AMD's targets.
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

# AMD's also makes C++ sources HIP, for a project whose C++ compiler is hipcc. Here a source's language alone decides.
add_library(hip::device INTERFACE IMPORTED)
target_link_libraries(hip::device INTERFACE hip::host)
