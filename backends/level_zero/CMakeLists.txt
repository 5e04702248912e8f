add_library(hfb_level_zero STATIC
  api.cpp
  backend.cpp
  backlog.cpp
  command_chain.cpp
  compiler_stamp_${HFB_OS}.cpp
  context.cpp
  device.cpp
  device_clock.cpp
  event.cpp
  host_pages.cpp
  kernel.cpp
  memory.cpp
  module.cpp
  queue.cpp
  signal_pool.cpp)
set_source_files_properties(api.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS
  "HFB_LEVEL_ZERO_LOADER=\"$<IF:$<PLATFORM_ID:Windows>,ze_loader.dll,libze_loader.so.1>\"")
target_include_directories(hfb_level_zero SYSTEM PUBLIC ${LEVEL_ZERO_INCLUDE_DIR})
target_link_libraries(hfb_level_zero PUBLIC hfb_spirv_runtime)
