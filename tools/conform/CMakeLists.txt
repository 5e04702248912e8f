add_library(hfb_conform_bundles STATIC bundles.cpp)
target_link_libraries(hfb_conform_bundles PUBLIC hfb_base PRIVATE hfb_compression)

add_library(hfb_conform STATIC
  case_context.cpp
  cases/bundles.cpp
  cases/linking.cpp
  cases/process.cpp
  cases/selection.cpp
  cases/unload.cpp
  cases/variables.cpp
  cases/wrappers.cpp
  isolation.cpp
  module.cpp
  report.cpp
  runtime.cpp
  suite.cpp)
target_link_libraries(hfb_conform
  PUBLIC hfb_tool_support
  PRIVATE hfb_conform_bundles hfb_format nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
# The time goes in the runtime under test, so optimising this would only slow the build.
target_compile_options(hfb_conform PRIVATE -Og)

include(images.cmake)
