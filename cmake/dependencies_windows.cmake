# What the Windows build needs from outside. Everything but zstd is linked statically.
set(HIP_FATBIN_ZSTD_PREFIX "" CACHE PATH "A folder with the include/, lib/ and bin/ of zstd for Windows")

add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX=1)
add_link_options(-static LINKER:--no-insert-timestamp)
set(CMAKE_VISIBILITY_INLINES_HIDDEN OFF) # a .def file decides what is exported, and clang-tidy does not know the flag
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_library(ZLIB_LIBRARY libz.a REQUIRED)
find_library(ZSTD_LIBRARY NAMES zstd.lib zstd PATHS ${HIP_FATBIN_ZSTD_PREFIX}/lib NO_CMAKE_FIND_ROOT_PATH NO_DEFAULT_PATH REQUIRED)
add_library(hfb_compression INTERFACE)
target_include_directories(hfb_compression SYSTEM INTERFACE ${HIP_FATBIN_ZSTD_PREFIX}/include)
target_link_libraries(hfb_compression INTERFACE ${ZSTD_LIBRARY} ${ZLIB_LIBRARY})

add_library(hfb_md5 INTERFACE)
target_link_libraries(hfb_md5 INTERFACE bcrypt)

# zstd's DLL was built with Microsoft's compiler, whose runtime is not part of Windows.
foreach(name zstd.dll vcruntime140.dll)
  configure_file(${HIP_FATBIN_ZSTD_PREFIX}/bin/${name} ${name} COPYONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name} TYPE BIN)
endforeach()

# These libraries are only headers, so the build machine's copies serve. They are linked into a folder of their own,
# since the folder that they are in also holds the headers of that machine's C library.
set(portable_headers ${PROJECT_BINARY_DIR}/portable-headers)
file(MAKE_DIRECTORY ${portable_headers})
foreach(name level_zero msgpack msgpack.hpp spirv xxhash.h)
  find_path(HFB_FOLDER_OF_${name} ${name} PATHS /usr/local/include /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  file(CREATE_LINK ${HFB_FOLDER_OF_${name}}/${name} ${portable_headers}/${name} SYMBOLIC)
endforeach()
foreach(library LEVEL_ZERO MSGPACK SPIRV XXHASH)
  set(${library}_INCLUDE_DIR ${portable_headers})
endforeach()
