# Installs what other builds read: the files in installed/, and the rest of the CMake package.
include(CMakePackageConfigHelpers)
set(installed ${CMAKE_CURRENT_LIST_DIR}/installed)

# A project that builds this one inside itself gets the package's functions too.
include(${installed}/hip_fatbin_placement.cmake)
include(${installed}/hip_fatbin_sources.cmake)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hip_fatbin)
install(EXPORT hip_fatbin NAMESPACE hip_fatbin:: FILE hip_fatbin_targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/hip_fatbin-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/hip_fatbin-config-version.cmake
  ${installed}/hip_fatbin-config.cmake
  ${installed}/hip_fatbin_placement.cmake
  ${installed}/hip_fatbin_sources.cmake
  DESTINATION ${package_folder})

configure_file(${installed}/device_code.ld ${PROJECT_BINARY_DIR}/lib/hip_fatbin/device_code.ld COPYONLY)
install(FILES ${installed}/device_code.ld ${installed}/toolchain.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/hip_fatbin)
install(DIRECTORY ${installed}/hip5 DESTINATION ${CMAKE_INSTALL_LIBDIR}/hip_fatbin)

# The folder that stands in for ROCm, where its hipcc cannot shadow AMD's. The links are relative, so that it can move.
set(rocm_folder ${CMAKE_INSTALL_FULL_LIBDIR}/hip_fatbin/rocm)
set(rocm_links ${PROJECT_BINARY_DIR}/rocm_links)
file(RELATIVE_PATH to_command ${rocm_folder}/bin ${CMAKE_INSTALL_FULL_BINDIR}/hip-fatbin)
file(RELATIVE_PATH to_headers ${rocm_folder}/include ${CMAKE_INSTALL_FULL_INCLUDEDIR}/hip_fatbin/hip)
file(MAKE_DIRECTORY ${rocm_links}/bin ${rocm_links}/include)
file(CREATE_LINK ${to_command} ${rocm_links}/bin/hipcc SYMBOLIC)
file(CREATE_LINK ${to_headers} ${rocm_links}/include/hip SYMBOLIC)
install(DIRECTORY ${installed}/rocm/ ${rocm_links}/ DESTINATION ${CMAKE_INSTALL_LIBDIR}/hip_fatbin/rocm
  PATTERN hipconfig PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

# Its paths are relative to its own folder, so that the installation can move.
set(pc_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${pc_folder} OUTPUT_VARIABLE pc_to_prefix)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${pc_folder} OUTPUT_VARIABLE pc_to_include)
configure_file(${installed}/hip_fatbin.pc.in ${PROJECT_BINARY_DIR}/hip_fatbin.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/hip_fatbin.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/hip-fatbin RENAME copyright)
