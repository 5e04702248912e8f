find_path(MSGPACK_INCLUDE_DIR msgpack.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(SPIRV_INCLUDE_DIR spirv/unified1/spirv.core.grammar.json REQUIRED)

include(${PROJECT_SOURCE_DIR}/cmake/SpirvGrammar.cmake)
hfb_write_spirv_shapes(${SPIRV_INCLUDE_DIR}/spirv/unified1/spirv.core.grammar.json spirv_core_shapes.inc)
hfb_write_spirv_shapes(${SPIRV_INCLUDE_DIR}/spirv/unified1/extinst.opencl.std.100.grammar.json spirv_opencl_shapes.inc)

# What needs no libelf, which includes all that lies between registration and a choice of image.
add_library(hfb_format STATIC
  amd_processors.cpp
  bundle.cpp
  bundle_hash_${HFB_OS}.cpp
  bundle_writer.cpp
  code_object.cpp
  code_object_refusals.cpp
  coff_file.cpp
  compressed_bundle.cpp
  container.cpp
  content_hash.cpp
  descriptors.cpp
  fat_binary.cpp
  host_binary.cpp
  host_coff.cpp
  host_search.cpp
  image_kind.cpp
  image_reader.cpp
  inflater.cpp
  kpack.cpp
  ocloc_image.cpp
  offload_binary.cpp
  openmp_container.cpp
  pack.cpp
  pack_reference.cpp
  pack_writer.cpp
  spirv_grammar.cpp
  spirv_image.cpp
  spirv_interface.cpp
  spirv_module.cpp
  spirv_types.cpp
  stored_image.cpp
  target_id.cpp
  target_spelling.cpp)
# The system's headers define macros that the other files must not see.
set_source_files_properties(bundle_hash_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# xxHash does not compile at -Og, and every image in a pack passes through it.
set_source_files_properties(content_hash.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_include_directories(hfb_format PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(hfb_format SYSTEM PUBLIC ${SPIRV_INCLUDE_DIR})
target_include_directories(hfb_format SYSTEM PRIVATE ${MSGPACK_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_compile_definitions(hfb_format PRIVATE MSGPACK_NO_BOOST)
target_link_libraries(hfb_format PUBLIC hfb_base PRIVATE hfb_compression hfb_md5)

if(WIN32)
  add_library(hfb_format_elf STATIC image_symbols.cpp inventory.cpp without_libelf_windows.cpp)
  target_link_libraries(hfb_format_elf PUBLIC hfb_format)
  return()
endif()

add_library(hfb_format_elf STATIC
  archive.cpp
  code_object_check.cpp
  code_object_constructors.cpp
  code_object_metadata.cpp
  code_object_symbols.cpp
  elf_file.cpp
  host_elf.cpp
  image_symbols.cpp
  inventory.cpp)
target_include_directories(hfb_format_elf SYSTEM PRIVATE ${MSGPACK_INCLUDE_DIR})
target_compile_definitions(hfb_format_elf PRIVATE MSGPACK_NO_BOOST)
target_link_libraries(hfb_format_elf PUBLIC hfb_format PkgConfig::libelf)
