# What `hip-fatbin run` puts into the program that it starts.
add_library(hfb_run_redirect MODULE redirect.c)
target_link_libraries(hfb_run_redirect PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(hfb_run_redirect PROPERTIES PREFIX "" OUTPUT_NAME redirect)

# For a request that names no release. It is kept out of compat/, where a linker would take it for -lamdhip64.
add_library(hfb_run_unversioned SHARED ${PROJECT_SOURCE_DIR}/runtime/hip/compat_library.c)
target_compile_definitions(hfb_run_unversioned PRIVATE HFB_HIP_RELEASE=0)
target_link_libraries(hfb_run_unversioned PRIVATE hip_fatbin)
target_link_options(hfb_run_unversioned PRIVATE LINKER:--version-script=${compat_script})
set_target_properties(hfb_run_unversioned PROPERTIES
  OUTPUT_NAME amdhip64
  INSTALL_RPATH "$ORIGIN/../.."
  BUILD_WITH_INSTALL_RPATH ON
  LINK_DEPENDS ${compat_script})

set_target_properties(hfb_run_redirect hfb_run_unversioned PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/hip_fatbin/run)
add_dependencies(hfb_run_redirect hfb_run_unversioned hfb_compat_5 hfb_compat_6 hfb_compat_7)
install(TARGETS hfb_run_redirect hfb_run_unversioned LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/hip_fatbin/run)
