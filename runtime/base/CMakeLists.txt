add_library(hfb_base STATIC
  address_space_linux.cpp
  counters.cpp
  lifecycle_linux.cpp
  log.cpp
  mapped_file_linux.cpp
  settings.cpp
  shared_library_linux.cpp
  spin_mutex.cpp
  text.cpp)
target_include_directories(hfb_base PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(hfb_base PUBLIC Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
