# A comgr that can read SPIR-V, in front of a real one that cannot. See docs/internals/simulator.md.
add_library(hfb_comgr_rig MODULE comgr.cpp ../../support/files.cpp ../../support/process.cpp)
target_compile_definitions(hfb_comgr_rig PRIVATE
  "HFB_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"" "HFB_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")
target_compile_options(hfb_comgr_rig PRIVATE -O0)
target_link_libraries(hfb_comgr_rig PRIVATE hfb_base)
target_link_options(hfb_comgr_rig PRIVATE LINKER:--build-id)
set_target_properties(hfb_comgr_rig PROPERTIES
  OUTPUT_NAME amd_comgr SUFFIX .so.3 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/rigs/comgr/lib)
