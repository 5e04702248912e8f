add_library(hfb_api OBJECT files.cpp interop.cpp library.cpp loading.cpp offload_registration.cpp registrations.cpp)
target_link_libraries(hfb_api PUBLIC hfb_hip hfb_inspect)
set_source_files_properties(library.cpp PROPERTIES COMPILE_DEFINITIONS "HFB_VERSION=\"${PROJECT_VERSION}\"")
