add_library(hfb_store STATIC image_bytes.cpp)
target_link_libraries(hfb_store PUBLIC hfb_format)
