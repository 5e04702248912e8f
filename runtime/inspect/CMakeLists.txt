add_library(hfb_inspect STATIC forecast.cpp host_search.cpp inventory.cpp)
target_link_libraries(hfb_inspect PUBLIC hfb_choice hfb_format_elf)
