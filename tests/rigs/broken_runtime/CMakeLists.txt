add_library(hfb_broken_runtime MODULE broken_runtime.cpp)
target_link_libraries(hfb_broken_runtime PRIVATE hip_fatbin hfb_format ${CMAKE_DL_LIBS})
# It calls our library only through dlsym, which the linker cannot see.
target_link_options(hfb_broken_runtime PRIVATE LINKER:--no-as-needed)
set_target_properties(hfb_broken_runtime PROPERTIES
  OUTPUT_NAME broken_runtime
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/rigs)
