# Libraries that stand in front of ROCr and of the Level Zero loader, under their names. See docs/internals/simulator.md.
function(add_interposer target library)
  find_library(HFB_REAL_${library} ${library} REQUIRED)
  add_library(${target} MODULE interposer.cpp ${ARGN})
  target_include_directories(${target} SYSTEM PRIVATE ${HSA_INCLUDE_DIR} ${LEVEL_ZERO_INCLUDE_DIR})
  target_compile_definitions(${target} PRIVATE "HFB_REAL_LIBRARY=\"${HFB_REAL_${library}}\"")
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE hfb_base)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${library} SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/rigs/interposer)
endfunction()

add_interposer(hfb_rocr_interposer hsa-runtime64 rocr.cpp rocr_variants.cpp)
add_interposer(hfb_level_zero_interposer ze_loader level_zero.cpp)
