add_library(hfb_opencl STATIC
  api.cpp backend.cpp build_lock.cpp device.cpp exit_guard.cpp kernel.cpp module.cpp queue.cpp)
target_include_directories(hfb_opencl SYSTEM PUBLIC ${OPENCL_INCLUDE_DIR})
target_link_libraries(hfb_opencl PUBLIC hfb_spirv_runtime)
