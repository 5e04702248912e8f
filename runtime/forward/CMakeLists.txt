# Finding vendors' libraries, and passing OpenMP's and SYCL's registrations on, which the core does too.
add_library(hfb_forward STATIC descriptor.cpp offload.cpp relay.cpp vendor_${HFB_OS}.cpp)
target_link_libraries(hfb_forward PUBLIC hfb_store PRIVATE ${CMAKE_DL_LIBS})

# Apart, because its constructor must not end up in the shim.
add_library(hfb_displaced_runtime STATIC displaced_runtime_${HFB_OS}.cpp)
target_link_libraries(hfb_displaced_runtime PUBLIC hfb_forward)

# The rest of libhip_fatbin_forward.
add_library(hfb_shim OBJECT offload_exports.cpp)
target_link_libraries(hfb_shim PUBLIC hfb_forward)

if(NOT WIN32)
  target_sources(hfb_forward PRIVATE loaded_modules_linux.cpp rocm_library_linux.cpp)
  target_sources(hfb_shim PRIVATE hip_bundle.cpp hip_exports.cpp joined_bytes_linux.cpp)
endif()
