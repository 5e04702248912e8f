add_library(hfb_device STATIC platform.cpp rows.cpp)
target_link_libraries(hfb_device PUBLIC hfb_store)
