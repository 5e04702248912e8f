# The DLLs that ship, each with an import library for MinGW (libNAME.dll.a) and one for Microsoft's tools (NAME.lib).
find_program(HFB_DLLTOOL NAMES llvm-dlltool-19 llvm-dlltool REQUIRED)

# hfb_add_dll(NAME EXPORTS name... LIBRARIES target...)
function(hfb_add_dll name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "EXPORTS;LIBRARIES")
  set(stem ${PROJECT_BINARY_DIR}/${name})
  list(JOIN arg_EXPORTS "\n  " names)
  file(CONFIGURE OUTPUT ${stem}.def CONTENT "LIBRARY ${name}.dll\nEXPORTS\n  ${names}\n")

  add_library(${name} SHARED ${stem}.def)
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  target_include_directories(${name} INTERFACE ${PROJECT_SOURCE_DIR}/include)
  set_target_properties(${name} PROPERTIES PREFIX "" LINKER_LANGUAGE CXX)
  add_custom_command(TARGET ${name} POST_BUILD
    COMMAND ${HFB_DLLTOOL} -m i386:x86-64 -d ${stem}.def -l ${stem}.lib
    BYPRODUCTS ${stem}.lib VERBATIM)
  install(TARGETS ${name})
  install(FILES ${stem}.lib TYPE LIB)
endfunction()

# The rest of the table is there for old Linux programs: libgcc's helpers, and names as GCC mangles them.
hfb_exported_names(hip_names "[0-9.]+" "(yes|no)")
list(FILTER hip_names INCLUDE REGEX "^(__)?hip")
# The DLL's name has no version. So these are imported under new names, and a program that expects the old numbers does
# not start.
foreach(name IN LISTS HFB_RENUMBERED_CALLS)
  list(TRANSFORM hip_names REPLACE "^${name}$" "${name} == ${name}R0600")
endforeach()

set(api_header ${PROJECT_SOURCE_DIR}/include/hip_fatbin.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${api_header})
file(READ ${api_header} api_text)
string(REGEX MATCHALL "\nHFB_API [^(]+ hfb_[a-z0-9_]+\\(" api_names "${api_text}")
list(TRANSFORM api_names REPLACE ".* (hfb_[a-z0-9_]+)\\(" "\\1")

set(sycl_names __sycl_register_lib __sycl_unregister_lib)
hfb_add_dll(hip_fatbin EXPORTS ${api_names} ${hip_names} ${sycl_names} LIBRARIES hfb_api hfb_hip hfb_core hfb_backends)
hfb_add_dll(hip_fatbin_forward EXPORTS ${sycl_names} LIBRARIES hfb_shim)

# In a unity build the macros of windows.h must not reach the portable sources, and clang-tidy needs each file's flags.
file(GLOB_RECURSE windows_sources ${PROJECT_SOURCE_DIR}/runtime/*_windows.cpp ${PROJECT_SOURCE_DIR}/backends/*_windows.cpp)
foreach(source IN LISTS windows_sources)
  string(REGEX MATCH ".*/(runtime/[a-z]+|backends/[a-z_]+|backends)/" folder ${source})
  set_source_files_properties(${source} DIRECTORY ${folder} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endforeach()
