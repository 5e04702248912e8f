add_library(hfb_store STATIC
  disk_cache.cpp
  file_lock_${HFB_OS}.cpp
  follow_references.cpp
  image_bytes.cpp
  image_set.cpp
  kpack_search.cpp
  packs.cpp
  side_files.cpp
  user_files_${HFB_OS}.cpp)
target_link_libraries(hfb_store PUBLIC hfb_format)
