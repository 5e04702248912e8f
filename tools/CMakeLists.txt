find_package(CLI11 REQUIRED)

add_library(hfb_tool_support STATIC support/files.cpp support/process.cpp)
target_link_libraries(hfb_tool_support PUBLIC hfb_base)
file(RELATIVE_PATH bin_to_include ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS
  "HFB_BIN_TO_INCLUDE=\"${bin_to_include}\";HFB_BIN_TO_LIB=\"${bin_to_lib}\"")

add_library(hfb_cc STATIC
  cc/amd_code.cpp
  cc/build.cpp
  cc/compile.cpp
  cc/device_code.cpp
  cc/driver.cpp
  cc/llvm_text.cpp
  cc/options.cpp
  cc/relocatable.cpp
  cc/spirv_code.cpp
  cc/toolchain.cpp)
target_link_libraries(hfb_cc PUBLIC hfb_tool_support PRIVATE hfb_format_elf hfb_spirv_rewrite)

add_subdirectory(conform)
add_subdirectory(run)

add_executable(hip-fatbin
  conform.cpp
  devices.cpp
  main.cpp
  run.cpp)
add_executable(hip_fatbin::hip-fatbin ALIAS hip-fatbin)
target_link_libraries(hip-fatbin PRIVATE hfb_cc hfb_conform hfb_device hfb_backends CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS "HFB_VERSION=\"${PROJECT_VERSION}\"")
set_target_properties(hip-fatbin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# `cc` links programs against it.
add_dependencies(hip-fatbin hip_fatbin)
# `conform` and `run` look for these beside it.
add_dependencies(hip-fatbin hfb_conform_images hfb_run_redirect)

# `cc` looks for the headers beside itself, so the build tree gets them where an installation has them.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include/hip_fatbin SYMBOLIC)

install(TARGETS hip-fatbin EXPORT hip_fatbin)
