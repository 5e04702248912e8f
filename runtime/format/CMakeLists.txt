pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf)
find_path(MSGPACK_INCLUDE_DIR msgpack.hpp REQUIRED)
find_path(SPIRV_INCLUDE_DIR spirv/unified1/spirv.core.grammar.json REQUIRED)

include(${PROJECT_SOURCE_DIR}/cmake/SpirvGrammar.cmake)
hfb_write_spirv_shapes(${SPIRV_INCLUDE_DIR}/spirv/unified1/spirv.core.grammar.json spirv_core_shapes.inc)
hfb_write_spirv_shapes(${SPIRV_INCLUDE_DIR}/spirv/unified1/extinst.opencl.std.100.grammar.json spirv_opencl_shapes.inc)

# All that lies between registration and a choice of image. It needs no libelf.
add_library(hfb_format STATIC
  amd_processors.cpp
  bundle.cpp
  bundle_writer.cpp
  code_object.cpp
  compressed_bundle.cpp
  container.cpp
  inflater.cpp
  ocloc_image.cpp
  spirv_grammar.cpp
  spirv_image.cpp
  spirv_interface.cpp
  spirv_module.cpp
  spirv_types.cpp
  target_id.cpp)
target_include_directories(hfb_format PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(hfb_format SYSTEM PUBLIC ${SPIRV_INCLUDE_DIR})
target_link_libraries(hfb_format PUBLIC hfb_base PRIVATE PkgConfig::zstd PkgConfig::zlib)

add_library(hfb_format_elf STATIC code_object_check.cpp code_object_constructors.cpp code_object_metadata.cpp elf_file.cpp)
target_include_directories(hfb_format_elf SYSTEM PRIVATE ${MSGPACK_INCLUDE_DIR})
target_compile_definitions(hfb_format_elf PRIVATE MSGPACK_NO_BOOST)
target_link_libraries(hfb_format_elf PUBLIC hfb_format PkgConfig::libelf)
