add_library(hfb_base STATIC
  attempt.cpp
  log.cpp
  os/address_space.cpp
  os/address_space_${HFB_OS}.cpp
  os/exit_order_${HFB_OS}.cpp
  os/lifecycle_${HFB_OS}.cpp
  os/log_${HFB_OS}.cpp
  os/mapped_file_${HFB_OS}.cpp
  os/paths_${HFB_OS}.cpp
  os/settings_${HFB_OS}.cpp
  os/shared_library_${HFB_OS}.cpp
  os/shared_segment_${HFB_OS}.cpp
  postponed_work.cpp
  settings.cpp
  spin_mutex.cpp
  text.cpp)
target_include_directories(hfb_base PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(hfb_base PUBLIC Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
if(WIN32)
  target_sources(hfb_base PRIVATE os/system_windows.cpp)
  target_link_libraries(hfb_base PRIVATE ntdll)
else()
  target_sources(hfb_base PRIVATE os/exit_handler_list_linux.cpp)
endif()
