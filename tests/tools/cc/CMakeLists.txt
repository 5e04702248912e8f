find_package(nlohmann_json REQUIRED)
hfb_add_test(tools_test
  SOURCES cc_files_test.cpp cc_test.cpp cmake_function_test.cpp command_test.cpp examples_test.cpp headers_test.cpp
    hipcc_test.cpp
  LIBRARIES hfb_format nlohmann_json::nlohmann_json
  DEPENDS hip-fatbin)

hfb_add_test(header_abi_test SOURCES header_abi_test.cpp LIBRARIES hfb_format nlohmann_json::nlohmann_json FULL)
