find_path(MSGPACK_INCLUDE_DIR msgpack.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(SPIRV_INCLUDE_DIR spirv/unified1/spirv.core.grammar.json REQUIRED)

include(${PROJECT_SOURCE_DIR}/cmake/SpirvGrammar.cmake)
hfb_write_spirv_shapes(${SPIRV_INCLUDE_DIR}/spirv/unified1/spirv.core.grammar.json spirv_core_shapes.inc)
hfb_write_spirv_shapes(${SPIRV_INCLUDE_DIR}/spirv/unified1/extinst.opencl.std.100.grammar.json spirv_opencl_shapes.inc)

# What needs neither libelf nor <elf.h>, which includes all that lies between registration and a choice of image.
add_library(hfb_format STATIC
  amdgpu/code_object.cpp
  amdgpu/processors.cpp
  bundle/bundle.cpp
  bundle/bundle_writer.cpp
  bundle/descriptors.cpp
  bundle/offload_binary.cpp
  bundle/openmp_container.cpp
  codec/bundle_hash_${HFB_OS}.cpp
  codec/content_hash.cpp
  codec/inflater.cpp
  fat_binary.cpp
  host/coff_file.cpp
  host/elf_file.cpp
  host/host_binary.cpp
  host/host_coff.cpp
  image.cpp
  pack/kpack.cpp
  pack/pack.cpp
  pack/pack_reference.cpp
  pack/pack_writer.cpp
  spirv/image.cpp
  spirv/interface.cpp
  spirv/module.cpp
  spirv/ocloc_image.cpp
  spirv/types.cpp
  target_id.cpp
  target_spelling.cpp)
# The system's headers define macros that the other files must not see.
set_source_files_properties(codec/bundle_hash_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# xxHash does not compile at -Og, and every image in a pack passes through it.
set_source_files_properties(codec/content_hash.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_include_directories(hfb_format PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(hfb_format SYSTEM PUBLIC ${SPIRV_INCLUDE_DIR})
target_include_directories(hfb_format SYSTEM PRIVATE ${MSGPACK_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_compile_definitions(hfb_format PRIVATE MSGPACK_NO_BOOST)
target_link_libraries(hfb_format PUBLIC hfb_base PRIVATE hfb_compression hfb_md5)

if(WIN32)
  add_library(hfb_format_elf STATIC image_symbols.cpp host/without_libelf_windows.cpp)
  target_link_libraries(hfb_format_elf PUBLIC hfb_format)
  return()
endif()

add_library(hfb_format_elf STATIC
  amdgpu/code_object_check.cpp
  amdgpu/code_object_metadata.cpp
  amdgpu/code_object_symbols.cpp
  host/archive.cpp
  host/host_elf.cpp
  image_symbols.cpp)
target_link_libraries(hfb_format_elf PUBLIC hfb_format PkgConfig::libelf)
