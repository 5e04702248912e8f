# The libraries named libamdhip64. They lie in folders of their own, so that installing them never shadows AMD's.
function(hfb_add_drop_in target release folder suffix)
  set(sources ${PROJECT_SOURCE_DIR}/runtime/hip/compat)
  add_library(${target} SHARED ${sources}/drop_in.c)
  set(own_names "")
  if(release MATCHES "5|6")
    target_sources(${target} PRIVATE ${sources}/drop_in_rtc.c)
    hfb_exported_names(own_names "[0-9.]+" rtc)
  endif()
  if(release EQUAL 5)
    target_sources(${target} PRIVATE ${sources}/drop_in_hip5.c)
    list(APPEND own_names ${HFB_RENUMBERED_CALLS})
  endif()
  hfb_hip_nodes(nodes ${own_names})
  set(compat_script ${PROJECT_BINARY_DIR}/${target}.map)
  file(CONFIGURE OUTPUT ${compat_script} CONTENT "${nodes}")

  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${target} PRIVATE HFB_HIP_RELEASE=${release})
  target_link_libraries(${target} PRIVATE hip_fatbin)
  # What it has announced holds for good, and hipGetProcAddress looks in it.
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${compat_script},--no-undefined,--no-undefined-version,-z,nodelete)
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
