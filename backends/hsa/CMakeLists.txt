add_library(hfb_hsa STATIC
  api.cpp
  backend.cpp
  chip.cpp
  device.cpp
  device_heap.cpp
  device_printf.cpp
  device_status.cpp
  hostcall.cpp
  kernarg_memory.cpp
  kernel.cpp
  managed_memory.cpp
  memory.cpp
  module.cpp
  printf_buffer.cpp
  queue.cpp
  ring.cpp
  signal.cpp
  staging.cpp
  topology.cpp
  transfer.cpp)
target_include_directories(hfb_hsa SYSTEM PUBLIC ${HSA_INCLUDE_DIR})
target_link_libraries(hfb_hsa PUBLIC hfb_device hfb_format_elf PRIVATE hfb_forward)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Without it a prefetch for writing is compiled as one for reading. Processors that lack the instruction ignore it.
  set_source_files_properties(ring.cpp PROPERTIES COMPILE_OPTIONS -mprfchw)
endif()
