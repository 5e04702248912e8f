add_library(hfb_api OBJECT library.cpp)
target_link_libraries(hfb_api PUBLIC hfb_hip)
set_source_files_properties(library.cpp PROPERTIES COMPILE_DEFINITIONS "HFB_VERSION=\"${PROJECT_VERSION}\"")
