# cmake -DCOMPILER=clang++ -DROOT=project -DOUTPUT=file -P embed.cmake
#
# Compiles kernels.hip for every GPU from gfx9 on that the compiler knows, and writes the code objects as the rows of a
# C++ table. With no compiler, the table is empty. A chip that is left out falls back on its copy engines.
set(processors "")
if(COMPILER)
  execute_process(COMMAND ${COMPILER} --target=amdgcn-amd-amdhsa -nogpulib --print-supported-cpus
    OUTPUT_VARIABLE listing ERROR_VARIABLE listing)
  string(REGEX MATCHALL "gfx(9[-0-9a-z]+|1[0-9][-0-9a-z][-0-9a-z]+)" processors "${listing}")
endif()

set(rows "")
set(object ${OUTPUT}.hsaco)
foreach(processor IN LISTS processors)
  # Generic targets need version 6. Every ROCr that we support loads 5.
  if(processor MATCHES generic)
    set(version 6)
  else()
    set(version 5)
  endif()
  execute_process(
    COMMAND ${COMPILER} -x hip -std=c++20 -O2 -nogpuinc -nogpulib -fuse-cuid=none --cuda-device-only
      --no-gpu-bundle-output --offload-arch=${processor} -mcode-object-version=${version} -I${ROOT}
      ${CMAKE_CURRENT_LIST_DIR}/kernels.hip -o ${object}
    RESULT_VARIABLE failed ERROR_VARIABLE complaint)
  if(failed)
    message(WARNING "No built-in kernels for ${processor}: ${complaint}")
    continue()
  endif()
  file(READ ${object} digits HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" text "${digits}")
  string(APPEND rows "{\"${processor}\"sv, \"${text}\"sv},\n")
endforeach()
file(REMOVE ${object})
file(WRITE ${OUTPUT} "${rows}")
