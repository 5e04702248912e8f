add_subdirectory(common)
add_subdirectory(spirv)

# An object library, because the layer that calls backend_list() comes later on the link line.
add_library(hfb_backends OBJECT backend_list_${HFB_OS}.cpp)
target_link_libraries(hfb_backends PUBLIC hfb_device)

# A backend needs only its vendor's headers, since the library is opened at run time. Unless its option says otherwise,
# it is built if they are there.
function(hfb_add_backend folder header)
  string(TOUPPER ${folder} name)
  find_path(${name}_INCLUDE_DIR ${header} PATHS /opt/rocm/include)
  if(NOT DEFINED HIP_FATBIN_${name} AND NOT ${name}_INCLUDE_DIR AND NOT HIP_FATBIN_DEVELOPER)
    message(STATUS "No ${header}: hip-fatbin will have no ${folder} backend")
    set(HIP_FATBIN_${name} OFF)
  else()
    option(HIP_FATBIN_${name} "Build the ${folder} backend" ON)
  endif()
  target_compile_definitions(hfb_backends PRIVATE HFB_WITH_${name}=$<IF:$<BOOL:${HIP_FATBIN_${name}}>,true,false>)
  if(NOT HIP_FATBIN_${name})
    return()
  elseif(NOT ${name}_INCLUDE_DIR)
    message(FATAL_ERROR "The ${folder} backend needs ${header}. Install it, or set HIP_FATBIN_${name}=OFF.")
  endif()
  add_subdirectory(${folder})
  target_link_libraries(hfb_backends PRIVATE hfb_${folder})
endfunction()

hfb_add_backend(level_zero level_zero/ze_api.h)
if(NOT WIN32)
  hfb_add_backend(hsa hsa/hsa_ext_amd.h)
  hfb_add_backend(opencl CL/cl.h)
endif()
