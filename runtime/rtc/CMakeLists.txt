# What the library and the command both know.
add_library(hfb_rtc_job STATIC job.cpp)
target_link_libraries(hfb_rtc_job PUBLIC hfb_base)

add_library(hfb_rtc OBJECT amd_library.cpp compilers.cpp linking.cpp programs.cpp worker_linux.cpp)
target_link_libraries(hfb_rtc PUBLIC hfb_rtc_job hfb_forward PRIVATE ${CMAKE_DL_LIBS})
file(RELATIVE_PATH lib_to_bin ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
target_compile_definitions(hfb_rtc PRIVATE HFB_LIB_TO_BIN="${lib_to_bin}")
