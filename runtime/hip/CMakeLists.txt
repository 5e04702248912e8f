hfb_write_names(unsupported_calls.inc no "HFB_UNSUPPORTED(\\0)")

add_library(hfb_hip OBJECT
  compat/by_products.cpp
  compat/hip5_properties.cpp
  compat/release.cpp
  codes.cpp contexts.cpp
  copies.cpp
  device_version.cpp devices.cpp
  entry.cpp
  errors.cpp
  events.cpp
  kernel_queries.cpp
  launch.cpp
  launcher.cpp
  lookup.cpp
  memory.cpp
  modules.cpp
  per_thread.cpp
  pointers.cpp
  properties.cpp
  registration.cpp
  state/allocations.cpp
  state/context.cpp
  state/host_calls.cpp
  state/managed_variables.cpp
  state/pending_frees.cpp
  state/session.cpp
  state/stream.cpp
  state/thread_state.cpp
  state/thread_state_${HFB_OS}.cpp
  streams.cpp
  symbols.cpp
  transfers.cpp
  unsupported.cpp)
target_include_directories(hfb_hip PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(hfb_hip PUBLIC hfb_registry)
# Only Linux has drop-ins and symbol versions.
if(NOT WIN32)
  target_sources(hfb_hip PRIVATE compat/hip5_pointers_linux.cpp compat/rtc.cpp)
  target_link_libraries(hfb_hip PRIVATE hfb_forward)
endif()
