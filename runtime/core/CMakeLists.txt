# An object library, since the drop-ins call into it and nothing in the library does.
add_library(hfb_core OBJECT
  allocations.cpp
  codes.cpp
  context.cpp
  copies.cpp
  launch.cpp
  managed_variables.cpp
  pending_frees.cpp
  release.cpp
  session.cpp
  stream.cpp
  thread_state.cpp
  thread_state_${HFB_OS}.cpp)
target_link_libraries(hfb_core PUBLIC hfb_registry)
