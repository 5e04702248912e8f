add_library(hfb_registry STATIC explain.cpp loader.cpp program.cpp registry.cpp selection.cpp symbol_log.cpp)
target_link_libraries(hfb_registry PUBLIC hfb_device hfb_displaced_runtime hfb_forward PRIVATE hfb_format_elf)

# Apart, because only the command needs it.
add_library(hfb_forecast STATIC forecast.cpp)
target_link_libraries(hfb_forecast PUBLIC hfb_registry hfb_format_elf)
