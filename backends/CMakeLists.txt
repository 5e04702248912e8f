add_subdirectory(hsa)
add_subdirectory(spirv)
add_subdirectory(level_zero)
add_subdirectory(opencl)

# An object library, because the layer that calls backend_list() comes later on the link line.
add_library(hfb_backends OBJECT backend_list.cpp)
target_link_libraries(hfb_backends PUBLIC hfb_device PRIVATE hfb_hsa hfb_level_zero hfb_opencl)
