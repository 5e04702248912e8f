# Part of the Windows build. They have a folder of their own, since hip_fatbin.dll would find a driver beside itself.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/rigs)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/rigs)

add_library(ze_loader SHARED recording_loader.cpp)
target_include_directories(ze_loader SYSTEM PRIVATE ${LEVEL_ZERO_INCLUDE_DIR})
target_link_libraries(ze_loader PRIVATE hfb_base)

add_library(sycl8 SHARED recording_sycl.cpp)
target_link_libraries(sycl8 PRIVATE hfb_base)

set_target_properties(ze_loader sycl8 PROPERTIES PREFIX "")
