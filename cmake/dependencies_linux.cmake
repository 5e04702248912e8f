# The libraries that the runtime links.
find_package(PkgConfig REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf)

add_library(hfb_compression INTERFACE)
target_link_libraries(hfb_compression INTERFACE PkgConfig::zstd PkgConfig::zlib)
