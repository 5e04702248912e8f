include(${CMAKE_CURRENT_LIST_DIR}/hip_fatbin_targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/hip_fatbin_sources.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/hip_fatbin_placement.cmake)
