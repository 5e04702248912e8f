add_library(hfb_registry STATIC explain.cpp loader.cpp program.cpp registry.cpp selection.cpp symbol_log.cpp)
target_link_libraries(hfb_registry PUBLIC hfb_device)
