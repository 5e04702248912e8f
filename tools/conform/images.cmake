# Builds the device images and the library that the cases use. They are optional: `conform` explains their absence.
option(HIP_FATBIN_CONFORM_IMAGES "Build the device images of `hip-fatbin conform`" ${PROJECT_IS_TOP_LEVEL})
set(HIP_FATBIN_CONFORM_PROCESSORS gfx906 gfx908 gfx90a gfx942 gfx1030 gfx1100
  CACHE STRING "The AMD processors on which `hip-fatbin conform` can run")
set(HIP_FATBIN_CONFORM_FAMILIES gfx9-generic gfx10-3-generic gfx11-generic
  CACHE STRING "The generic AMD targets that `hip-fatbin conform` tries")
find_program(HIP_FATBIN_CONFORM_CLANG NAMES clang++-19 clang++-22 clang++-21 clang++-20 clang++
  DOC "Clang 19 or later, for the device images of `hip-fatbin conform`")

add_custom_target(hfb_conform_images ALL)
if(NOT HIP_FATBIN_CONFORM_IMAGES)
  return()
elseif(NOT HIP_FATBIN_CONFORM_CLANG)
  message(STATUS "No clang: `hip-fatbin conform` will have no device images")
  return()
endif()

# Called where it really is, clang finds its own lld and not an older one.
file(REAL_PATH ${HIP_FATBIN_CONFORM_CLANG} clang)
set(source ${CMAKE_CURRENT_LIST_DIR}/kernels.hip)
set(compile ${clang} -x hip -O2 -nogpuinc -nogpulib --no-offload-new-driver -c ${source})
set(compile_device ${compile} --cuda-device-only --no-gpu-bundle-output)

# The newest thing that is asked of it. This fails if clang is too old, or lacks the AMD target or lld.
execute_process(COMMAND ${compile_device} --offload-arch=gfx9-generic -mcode-object-version=6 -o probe.hsaco
  WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} RESULT_VARIABLE failed ERROR_VARIABLE complaint)
if(failed)
  message(STATUS "${clang} cannot build the device images, so `hip-fatbin conform` will have none: ${complaint}")
  return()
endif()

set(folder ${PROJECT_BINARY_DIR}/lib/hip_fatbin/conform)
set(installed_folder ${CMAKE_INSTALL_LIBDIR}/hip_fatbin/conform)
file(MAKE_DIRECTORY ${folder})

function(hfb_conform_image name)
  add_custom_command(OUTPUT ${folder}/${name} COMMAND ${ARGN} -o ${folder}/${name}
    DEPENDS ${source} COMMENT "Building the conformance image ${name}" VERBATIM)
  target_sources(hfb_conform_images PRIVATE ${folder}/${name})
  install(FILES ${folder}/${name} DESTINATION ${installed_folder})
endfunction()

foreach(processor IN LISTS HIP_FATBIN_CONFORM_PROCESSORS)
  set(for_processor ${compile_device} --offload-arch=${processor})
  foreach(code_object 4 5 6)
    hfb_conform_image(${processor}.v${code_object}.hsaco ${for_processor} -mcode-object-version=${code_object} -w)
  endforeach()
  hfb_conform_image(${processor}.constructor.hsaco
    ${for_processor} -mcode-object-version=4 -fgpu-allow-device-init -DWITH_CONSTRUCTOR)
endforeach()
foreach(family IN LISTS HIP_FATBIN_CONFORM_FAMILIES)
  hfb_conform_image(${family}.v6.hsaco ${compile_device} --offload-arch=${family} -mcode-object-version=6 -w)
endforeach()

execute_process(COMMAND ${clang} -dumpversion OUTPUT_VARIABLE version)
string(REGEX MATCH "^[0-9]+" version "${version}")
cmake_path(GET clang PARENT_PATH llvm_folder)
find_program(translator llvm-spirv-${version} HINTS ${llvm_folder} ${PROJECT_SOURCE_DIR}/.toolchain/bin NO_CACHE)
if(translator)
  set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/kernels.bc)
  hfb_conform_image(portable.spv ${compile_device} --offload=spirv64 -emit-llvm -o ${bitcode}
    COMMAND ${translator} --spirv-max-version=1.2 ${bitcode})
endif()

# The library has the compiler's own constructor and stubs. Where its bundle belongs it has a placeholder, which a case
# overwrites in a copy. It names no runtime, and takes the one that is under test.
set(placeholder ${CMAKE_CURRENT_BINARY_DIR}/placeholder)
string(REPEAT "<bundle>" 16384 filling)
file(CONFIGURE OUTPUT ${placeholder} CONTENT "${filling}")
add_custom_command(OUTPUT library.o
  COMMAND ${compile} --cuda-host-only -fPIC -Xclang -fcuda-include-gpubinary -Xclang ${placeholder} -o library.o
  DEPENDS ${source} ${placeholder} VERBATIM)
add_library(hfb_conform_library MODULE ${CMAKE_CURRENT_BINARY_DIR}/library.o)
set_target_properties(hfb_conform_library PROPERTIES
  LINKER_LANGUAGE C PREFIX "" OUTPUT_NAME library LIBRARY_OUTPUT_DIRECTORY ${folder})
add_dependencies(hfb_conform_images hfb_conform_library)
install(TARGETS hfb_conform_library LIBRARY DESTINATION ${installed_folder})
