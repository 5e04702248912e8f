add_library(hfb_choice STATIC choose.cpp explain.cpp loader.cpp)
target_link_libraries(hfb_choice PUBLIC hfb_device hfb_displaced_runtime)
