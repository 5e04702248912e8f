# The runtime, the shim and hipRTC. The build tree has the same layout as an installation.

# A soname changes when a binary that was built for the last one could get a different answer.
set(HFB_CORE_SOVERSION 1)
set(HFB_SHIM_SOVERSION 0)
set(HFB_RTC_SOVERSION 0)

set(core_script ${PROJECT_BINARY_DIR}/hip_fatbin.map)
hfb_exported_names(core_names "[0-9.]+" "(yes|no)")
list(REMOVE_ITEM core_names ${HFB_RENUMBERED_CALLS})
hfb_hip_nodes(core_nodes ${core_names})
# Programs ask for libomptarget's functions in its node, and for libsycl's in none.
file(CONFIGURE OUTPUT ${core_script} CONTENT [[
HIP_FATBIN_0.1 { global: hfb_*; __sycl_register_lib; __sycl_unregister_lib; local: *; };
HIP_FATBIN_0.2 { @HFB_RENUMBERED_CALLS@; hfb_start_on; hfb_get_native_device; hfb_get_native_stream;
  hfb_get_native_event; hfb_wrap_queue; hfb_wrap_event; } HIP_FATBIN_0.1;
HIP_FATBIN_PRIVATE { __hfb_*; };
VERS1.0 { __tgt_register_lib; __tgt_unregister_lib; };
@core_nodes@]])

add_library(hip_fatbin SHARED)
add_library(hip_fatbin::hip_fatbin ALIAS hip_fatbin)
target_link_libraries(hip_fatbin PRIVATE hfb_api hfb_hip hfb_core hfb_backends)
target_include_directories(hip_fatbin INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_LIBDIR}/hip_fatbin/hip5>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# It is never unmapped, because driver threads and exit handlers call into it. Its calls to its own entry points stay
# inside it even when another HIP runtime is loaded.
target_link_options(hip_fatbin PRIVATE
  LINKER:--version-script=${core_script},--no-undefined,--no-undefined-version,--as-needed,--gc-sections
  LINKER:-Bsymbolic,-z,nodelete)
set_target_properties(hip_fatbin PROPERTIES
  VERSION ${HFB_CORE_SOVERSION}.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH}
  SOVERSION ${HFB_CORE_SOVERSION}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINK_DEPENDS ${core_script})
install(TARGETS hip_fatbin EXPORT hip_fatbin LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})

# The shim in front of a vendor's runtime. Its symbols have no version, so they answer to that of any vendor's release.
set(forward_script ${PROJECT_SOURCE_DIR}/runtime/forward/exports.map)
add_library(hip_fatbin_forward SHARED)
add_library(hip_fatbin::forward ALIAS hip_fatbin_forward)
target_link_libraries(hip_fatbin_forward PRIVATE hfb_shim)
# Preloaded, it would otherwise fix the process on the system's C++ library, which is too old for Intel's CPU runtime.
target_link_options(hip_fatbin_forward PRIVATE -static-libstdc++ -static-libgcc
  LINKER:--version-script=${forward_script},--no-undefined,--as-needed,--gc-sections,-z,nodelete)
# Whoever links it gets it ahead of every other library, and keeps it even with no device code of its own.
target_link_options(hip_fatbin_forward INTERFACE
  LINKER:--push-state,--no-as-needed,$<TARGET_LINKER_FILE:$<TARGET_NAME:hip_fatbin_forward>>,--pop-state)
set_target_properties(hip_fatbin_forward PROPERTIES
  VERSION ${HFB_SHIM_SOVERSION}.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH}
  SOVERSION ${HFB_SHIM_SOVERSION}
  EXPORT_NAME forward
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINK_DEPENDS ${forward_script})
install(TARGETS hip_fatbin_forward EXPORT hip_fatbin LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})

# hipRTC is a library of its own, so that it costs other programs nothing and never displaces a libhiprtc that they link.
set(rtc_script ${PROJECT_SOURCE_DIR}/runtime/rtc/exports.map)
add_library(hip_fatbin_rtc SHARED)
add_library(hip_fatbin::rtc ALIAS hip_fatbin_rtc)
target_link_libraries(hip_fatbin_rtc PRIVATE hfb_rtc PUBLIC hip_fatbin)
target_link_options(hip_fatbin_rtc PRIVATE
  LINKER:--version-script=${rtc_script},--no-undefined,--as-needed,--gc-sections,-Bsymbolic,-z,nodelete)
set_target_properties(hip_fatbin_rtc PROPERTIES
  VERSION ${HFB_RTC_SOVERSION}.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH}
  SOVERSION ${HFB_RTC_SOVERSION}
  EXPORT_NAME rtc
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  INSTALL_RPATH "$ORIGIN"
  BUILD_WITH_INSTALL_RPATH ON
  LINK_DEPENDS ${rtc_script})
install(TARGETS hip_fatbin_rtc EXPORT hip_fatbin LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
