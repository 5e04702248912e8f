# HIP's state and logic. The entry points for each file's topic are in the file of the same name in runtime/hip.
# An object library, since the drop-ins call into it and nothing in the library does.
add_library(hfb_core OBJECT
  command.cpp
  context.cpp
  copies.cpp
  errors.cpp
  event.cpp
  graph/capture.cpp
  graph/dot.cpp
  graph/graph.cpp
  graph/graph_exec.cpp
  head_start.cpp
  launch.cpp
  library.cpp
  managed_variables.cpp
  memory.cpp
  modules.cpp
  occupancy.cpp
  pool.cpp
  release.cpp
  session.cpp
  sharing/attachments.cpp
  sharing/reservations.cpp
  sharing/shared_event.cpp
  stream.cpp
  texture/array.cpp
  texture/formats.cpp
  texture/tables.cpp
  texture/texture.cpp
  thread_state_${HFB_OS}.cpp
  words.cpp)
target_link_libraries(hfb_core PUBLIC hfb_registry)
