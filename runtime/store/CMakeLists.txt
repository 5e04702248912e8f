find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(hfb_store STATIC disk_cache.cpp image_bytes.cpp user_files_linux.cpp)
target_include_directories(hfb_store SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(hfb_store PUBLIC hfb_format)
