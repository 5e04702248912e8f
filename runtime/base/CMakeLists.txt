add_library(hfb_base STATIC
  address_space.cpp
  address_space_${HFB_OS}.cpp
  attempt.cpp
  counters.cpp
  exit_order_${HFB_OS}.cpp
  lifecycle_${HFB_OS}.cpp
  log.cpp
  mapped_file_${HFB_OS}.cpp
  paths_${HFB_OS}.cpp
  settings.cpp
  settings_${HFB_OS}.cpp
  shared_library_${HFB_OS}.cpp
  spin_mutex.cpp
  standard_error_${HFB_OS}.cpp
  text.cpp)
target_include_directories(hfb_base PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(hfb_base PUBLIC Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
if(WIN32)
  target_sources(hfb_base PRIVATE system_windows.cpp)
  target_link_libraries(hfb_base PRIVATE ntdll)
else()
  target_sources(hfb_base PRIVATE exit_handler_list_linux.cpp)
endif()
