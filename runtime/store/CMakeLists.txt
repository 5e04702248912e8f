add_library(hfb_store STATIC
  disk_cache.cpp
  fetch.cpp
  file_lock_${HFB_OS}.cpp
  image_cache.cpp
  references.cpp
  side_files.cpp
  user_files_${HFB_OS}.cpp)
target_link_libraries(hfb_store PUBLIC hfb_format)
