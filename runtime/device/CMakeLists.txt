add_library(hfb_device STATIC platform.cpp rows.cpp)
target_link_libraries(hfb_device PUBLIC hfb_store)
# It needs the list of backends, which a program that links only one of them does not have.
set_source_files_properties(platform.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
