# Passing OpenMP's and SYCL's registrations on, which the core does too.
add_library(hfb_forward STATIC
  descriptor.cpp
  displaced_runtime_linux.cpp
  loaded_modules_linux.cpp
  offload.cpp
  relay.cpp
  vendor_linux.cpp)
target_link_libraries(hfb_forward PUBLIC hfb_store PRIVATE ${CMAKE_DL_LIBS})

# The rest of libhip_fatbin_forward.
add_library(hfb_shim OBJECT hip_bundle.cpp hip_exports.cpp joined_bytes_linux.cpp offload_exports.cpp)
target_link_libraries(hfb_shim PUBLIC hfb_forward)
