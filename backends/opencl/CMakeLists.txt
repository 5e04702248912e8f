add_library(hfb_opencl STATIC
  api.cpp
  backend.cpp
  device.cpp
  exit_guard.cpp
  hosting/child_tools.cpp
  hosting/imports.cpp
  hosting/loader_lock.cpp
  hosting/platforms.cpp
  hosting/pocl.cpp
  hosting/pocl_settings.cpp
  hosting/threads.cpp
  kernel.cpp
  module.cpp
  queue.cpp
  workspace.cpp)
target_include_directories(hfb_opencl SYSTEM PUBLIC ${OPENCL_INCLUDE_DIR})
target_link_libraries(hfb_opencl PUBLIC hfb_spirv_runtime)
