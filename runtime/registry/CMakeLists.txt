add_library(hfb_registry STATIC loaded_binary.cpp registry.cpp symbol_log.cpp)
target_link_libraries(hfb_registry PUBLIC hfb_choice PRIVATE hfb_format_elf)
