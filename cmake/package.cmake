# What find_package(hip_fatbin) loads: the library, the command and the hip_fatbin_ functions.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hip_fatbin)
install(EXPORT hip_fatbin NAMESPACE hip_fatbin:: FILE hip_fatbin_targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/hip_fatbin-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/hip_fatbin-config-version.cmake
  ${CMAKE_CURRENT_LIST_DIR}/hip_fatbin-config.cmake
  ${CMAKE_CURRENT_LIST_DIR}/hip_fatbin_placement.cmake
  ${CMAKE_CURRENT_LIST_DIR}/hip_fatbin_sources.cmake
  DESTINATION ${package_folder})

configure_file(${CMAKE_CURRENT_LIST_DIR}/device_code.ld ${PROJECT_BINARY_DIR}/lib/hip_fatbin/device_code.ld COPYONLY)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/device_code.ld DESTINATION ${CMAKE_INSTALL_LIBDIR}/hip_fatbin)
