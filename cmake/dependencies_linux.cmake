# The libraries that the runtime links.
find_package(PkgConfig REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf)

add_library(hfb_compression INTERFACE)
target_link_libraries(hfb_compression INTERFACE PkgConfig::zstd PkgConfig::zlib)

# Static where it can be. Many programs export an MD5Init of their own, with another context, and the loader would bind
# our calls to that.
find_path(MD5_INCLUDE_DIR md5.h REQUIRED)
find_library(MD5_LIBRARY NAMES libmd.a md REQUIRED)
add_library(hfb_md5 INTERFACE)
target_include_directories(hfb_md5 SYSTEM INTERFACE ${MD5_INCLUDE_DIR})
target_link_libraries(hfb_md5 INTERFACE ${MD5_LIBRARY})
