# What `hip-fatbin run` puts into the program that it starts.
add_library(hfb_run_redirect MODULE redirect.c)
target_link_libraries(hfb_run_redirect PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(hfb_run_redirect PROPERTIES
  PREFIX ""
  OUTPUT_NAME redirect
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/hip_fatbin/run)
add_dependencies(hfb_run_redirect hfb_run_unversioned hfb_compat_5 hfb_compat_6 hfb_compat_7)
install(TARGETS hfb_run_redirect LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/hip_fatbin/run)
