add_library(hfb_choice STATIC explain.cpp loader.cpp ranking.cpp)
target_link_libraries(hfb_choice PUBLIC hfb_device hfb_displaced_runtime)
