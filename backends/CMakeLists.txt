add_subdirectory(hsa)

# An object library, because the layer that calls backend_list() comes later on the link line.
add_library(hfb_backends OBJECT backend_list.cpp)
target_link_libraries(hfb_backends PUBLIC hfb_device PRIVATE hfb_hsa)
