# hip_fatbin_sources(TARGET SOURCE... [OFFLOAD_ARCH target...] [RDC] [OPTIONS flag...] [DEPENDS file...])
#
# Compiles HIP sources with `hip-fatbin cc`, adds the objects to TARGET and links it to the runtime. The project's own
# compiler still builds TARGET's other sources and links it. Call it in the folder that creates TARGET.
#
#   OFFLOAD_ARCH  defaults to the variable HIP_FATBIN_OFFLOAD_ARCH, and then to spirv
#   RDC           lets the device code of these sources call and share among them
#   OPTIONS       more flags for `hip-fatbin cc`
#   DEPENDS       more files, such as generated headers, that must exist first and that cause a rebuild
#
# The sources get TARGET's include folders, definitions and C++ standard, and the build type's flags. They do not get
# its compile options, which were written for another compiler.
include_guard(GLOBAL)

function(hip_fatbin_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg RDC "" "OFFLOAD_ARCH;OPTIONS;DEPENDS")
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "hip_fatbin_sources(${target}) names no source")
  endif()
  if(NOT arg_OFFLOAD_ARCH)
    set(arg_OFFLOAD_ARCH ${HIP_FATBIN_OFFLOAD_ARCH})
  endif()

  set(cc hip_fatbin::hip-fatbin cc)
  foreach(arch IN LISTS arg_OFFLOAD_ARCH)
    list(APPEND cc --offload-arch=${arch})
  endforeach()
  foreach(type IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER ${type} upper)
    separate_arguments(type_flags UNIX_COMMAND "${CMAKE_CXX_FLAGS_${upper}}")
    list(JOIN type_flags "$<SEMICOLON>" type_flags)
    list(APPEND cc "$<$<CONFIG:${type}>:${type_flags}>")
  endforeach()

  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  # Naming a folder that the compiler searches anyway would break its #include_next.
  set(includes "$<FILTER:${includes},EXCLUDE,^/usr/include/?$>")
  set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(standard "$<TARGET_PROPERTY:${target},CXX_STANDARD>")
  set(compile_flags
    -fPIC
    "$<$<BOOL:${includes}>:-I$<JOIN:${includes},$<SEMICOLON>-I>>"
    "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>"
    "$<$<BOOL:${standard}>:-std=gnu++${standard}>"
    $<$<BOOL:${arg_RDC}>:-fgpu-rdc>)

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.hip.dir/$<CONFIG>)
  set(objects)
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME name)
    # Two folders may each have a source of this name. The object's name is part of its symbols, so where the project
    # and its build are must not count.
    string(REPLACE "${CMAKE_BINARY_DIR}/" "<build>/" place "${source}")
    string(REPLACE "${CMAKE_SOURCE_DIR}/" "" place "${place}")
    string(SHA1 hash "${place}")
    string(SUBSTRING ${hash} 0 8 hash)
    set(object ${folder}/${name}.${hash}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
      COMMAND ${cc} ${compile_flags} ${arg_OPTIONS} -MD -MF ${object}.d -c -x hip ${source} -o ${object}
      DEPENDS ${source} ${arg_DEPENDS}
      DEPFILE ${object}.d
      COMMENT "Building HIP object ${name} for ${target}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects ${object})
  endforeach()

  if(arg_RDC)
    set(linked ${folder}/device-code.${hash}.o)
    add_custom_command(OUTPUT ${linked}
      COMMAND ${cc} ${arg_OPTIONS} --device-link ${objects} -o ${linked}
      DEPENDS ${objects}
      COMMENT "Linking the device code of ${target}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects ${linked})
  endif()

  target_sources(${target} PRIVATE ${objects})
  set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE CXX)
  # An installation keeps hip/ one folder down, where it cannot shadow ROCm's. Host code needs it too.
  get_target_property(folders hip_fatbin::hip_fatbin INTERFACE_INCLUDE_DIRECTORIES)
  foreach(folder IN LISTS folders)
    if(EXISTS "${folder}/hip_fatbin/hip")
      target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${folder}/hip_fatbin>)
    endif()
  endforeach()
  # Set directly, so that the caller is free to use either form of target_link_libraries.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES hip_fatbin::hip_fatbin)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:hip_fatbin::hip_fatbin>)
endfunction()
