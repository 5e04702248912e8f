# What more than one backend needs.
add_library(hfb_backend_common STATIC assert_flag.cpp deferred_release.cpp queue_limits.cpp)
target_link_libraries(hfb_backend_common PUBLIC hfb_device)
