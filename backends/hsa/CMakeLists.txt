add_library(hfb_hsa STATIC
  api.cpp
  backend.cpp
  device.cpp
  device_printf.cpp
  hostcall.cpp
  kernel.cpp
  memory.cpp
  module.cpp
  queue.cpp
  ring.cpp
  signal.cpp
  topology.cpp
  transfer.cpp)
target_include_directories(hfb_hsa SYSTEM PUBLIC ${HSA_INCLUDE_DIR})
target_link_libraries(hfb_hsa PUBLIC hfb_device hfb_format_elf PRIVATE hfb_forward)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Without it a prefetch for writing is compiled as one for reading. Processors that lack the instruction ignore it.
  set_source_files_properties(ring.cpp PROPERTIES COMPILE_OPTIONS -mprfchw)
endif()
