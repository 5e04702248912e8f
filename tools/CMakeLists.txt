find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(hfb_tool_support STATIC support/files.cpp support/output_file.cpp support/process.cpp support/terminal.cpp)
target_link_libraries(hfb_tool_support PUBLIC hfb_base)
file(RELATIVE_PATH bin_to_include ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS
  "HFB_BIN_TO_INCLUDE=\"${bin_to_include}\";HFB_BIN_TO_LIB=\"${bin_to_lib}\";HFB_VERSION=\"${PROJECT_VERSION}\"")

add_library(hfb_cc STATIC
  cc/build.cpp
  cc/clang_flags.cpp
  cc/compile.cpp
  cc/device_code.cpp
  cc/driver.cpp
  cc/hipcc.cpp
  cc/llvm_ir.cpp
  cc/llvm_operations.cpp
  cc/llvm_text.cpp
  cc/llvm_widths.cpp
  cc/options.cpp
  cc/outputs.cpp
  cc/relocatable.cpp
  cc/response_files.cpp
  cc/toolchain.cpp)
target_link_libraries(hfb_cc PUBLIC hfb_binary_tools PRIVATE hfb_spirv_rewrite nlohmann_json::nlohmann_json)

add_library(hfb_rtc_worker STATIC rtc/translation_unit.cpp rtc/worker.cpp)
target_link_libraries(hfb_rtc_worker PUBLIC hfb_rtc_job PRIVATE hfb_cc hfb_store nlohmann_json::nlohmann_json)

add_subdirectory(conform)
add_subdirectory(run)

# `check` knows which HIP calls work from the table that the library is built from.
hfb_write_names(supported_names.inc yes "\"\\0\",")
hfb_write_names(refused_names.inc no "\"\\0\",")

add_library(hfb_binary_tools STATIC
  support/folder.cpp
  support/input_images.cpp
  support/opened_file.cpp
  support/strip.cpp
  bundle/bundle.cpp
  check/check.cpp
  check/coverage.cpp
  check/findings.cpp
  check/hip_imports.cpp
  check/libraries.cpp
  check/loader.cpp
  extract/extract.cpp
  list/list.cpp
  list/json.cpp
  list/sizes.cpp
  wrap/wrap.cpp
  wrap/coff_writer.cpp
  wrap/elf_writer.cpp
  wrap/guarded_function.cpp
  wrap/object.cpp
  wrap/registration.cpp)
target_include_directories(hfb_binary_tools PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(hfb_binary_tools PUBLIC hfb_tool_support hfb_inspect CLI11::CLI11 PRIVATE nlohmann_json::nlohmann_json)

add_library(hfb_rewrite STATIC
  outline/outline.cpp
  outline/pack_set.cpp
  prune/prune.cpp
  rewrite/archive.cpp
  rewrite/coff_object.cpp
  rewrite/elf_object.cpp
  rewrite/folder_copy.cpp
  rewrite/image_reader.cpp
  rewrite/input_file.cpp
  rewrite/job.cpp
  rewrite/keep.cpp
  rewrite/linked_elf.cpp
  rewrite/linked_plan.cpp
  rewrite/payloads.cpp
  rewrite/rewrite.cpp
  rewrite/section_splice.cpp)
target_link_libraries(hfb_rewrite PUBLIC hfb_binary_tools)

add_executable(hip-fatbin
  conform/conform.cpp
  devices/devices.cpp
  main.cpp
  run/run.cpp)
add_executable(hip_fatbin::hip-fatbin ALIAS hip-fatbin)
target_link_libraries(hip-fatbin PRIVATE
  hfb_binary_tools hfb_rewrite hfb_cc hfb_rtc_worker hfb_conform hfb_device hfb_backends CLI11::CLI11)
set_target_properties(hip-fatbin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# `cc` links programs against these.
add_dependencies(hip-fatbin hip_fatbin hip_fatbin_rtc)
# `conform` and `run` look for these beside it.
add_dependencies(hip-fatbin hfb_conform_images hfb_run_redirect)

# `cc` looks for the headers beside itself, so the build tree gets them where an installation has them.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include/hip_fatbin SYMBOLIC)

install(TARGETS hip-fatbin EXPORT hip_fatbin)
install(FILES hip-fatbin.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
