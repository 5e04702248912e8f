hfb_write_names(unsupported_calls.inc no "HFB_UNSUPPORTED(\\0)")

add_library(hfb_hip OBJECT
  compat/by_products.cpp
  compat/hip5_properties.cpp
  context.cpp
  cooperative.cpp
  copies.cpp
  copies_3d.cpp
  devices.cpp
  entry.cpp
  errors.cpp
  event.cpp
  graph/capture.cpp
  graph/change_nodes.cpp
  graph/graph.cpp
  graph/graph_exec.cpp
  graph/read_nodes.cpp
  ipc.cpp
  kernel_queries.cpp
  launch.cpp
  library.cpp
  lookup.cpp
  memory.cpp
  modules.cpp
  per_thread.cpp
  pointers.cpp
  pool.cpp
  properties.cpp
  registration.cpp
  stream.cpp
  symbols.cpp
  texture/array_copies.cpp
  texture/arrays.cpp
  texture/driver_forms.cpp
  texture/objects.cpp
  texture/reference_settings.cpp
  texture/references.cpp
  unsupported.cpp
  virtual_memory.cpp
  words.cpp)
target_include_directories(hfb_hip PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(hfb_hip PUBLIC hfb_core)
# Only Linux has drop-ins and symbol versions.
if(NOT WIN32)
  target_sources(hfb_hip PRIVATE compat/hip5_pointers_linux.cpp compat/rtc.cpp)
  target_link_libraries(hfb_hip PRIVATE hfb_forward)
endif()
