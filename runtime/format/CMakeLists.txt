pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf)
find_path(MSGPACK_INCLUDE_DIR msgpack.hpp REQUIRED)

# All that lies between registration and a choice of image. It needs no libelf.
add_library(hfb_format STATIC
  amd_processors.cpp
  bundle.cpp
  code_object.cpp
  compressed_bundle.cpp
  container.cpp
  inflater.cpp
  target_id.cpp)
target_link_libraries(hfb_format PUBLIC hfb_base PRIVATE PkgConfig::zstd PkgConfig::zlib)

add_library(hfb_format_elf STATIC code_object_metadata.cpp elf_file.cpp)
target_include_directories(hfb_format_elf SYSTEM PRIVATE ${MSGPACK_INCLUDE_DIR})
target_compile_definitions(hfb_format_elf PRIVATE MSGPACK_NO_BOOST)
target_link_libraries(hfb_format_elf PUBLIC hfb_format PkgConfig::libelf)
