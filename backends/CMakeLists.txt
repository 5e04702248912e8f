add_subdirectory(spirv)
add_subdirectory(level_zero)

# An object library, because the layer that calls backend_list() comes later on the link line.
add_library(hfb_backends OBJECT backend_list_${HFB_OS}.cpp)
target_link_libraries(hfb_backends PUBLIC hfb_device PRIVATE hfb_level_zero)

if(NOT WIN32)
  add_subdirectory(hsa)
  add_subdirectory(opencl)
  target_link_libraries(hfb_backends PRIVATE hfb_hsa hfb_opencl)
endif()
