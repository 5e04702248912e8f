# The libraries named libamdhip64. They lie in folders of their own, so that installing them never shadows AMD's.
set(compat_script ${PROJECT_BINARY_DIR}/compat.map)
hfb_write_version_script(${compat_script} NODES_ONLY)

function(hfb_add_drop_in target release folder suffix)
  add_library(${target} SHARED ${PROJECT_SOURCE_DIR}/runtime/hip/compat_library.c)
  target_compile_definitions(${target} PRIVATE HFB_HIP_RELEASE=${release})
  target_link_libraries(${target} PRIVATE hip_fatbin)
  target_link_options(${target} PRIVATE LINKER:--version-script=${compat_script})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME amdhip64
    SUFFIX ${suffix}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/hip_fatbin/${folder}
    INSTALL_RPATH "$ORIGIN/../.."
    BUILD_WITH_INSTALL_RPATH ON
    LINK_DEPENDS ${compat_script})
  install(TARGETS ${target} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/hip_fatbin/${folder})
endfunction()

foreach(release 5 6 7)
  hfb_add_drop_in(hfb_compat_${release} ${release} compat .so.${release})
endforeach()

# What `run` gives to a request that names no release. In compat/ a linker would take it for -lamdhip64.
hfb_add_drop_in(hfb_run_unversioned 0 run .so)
