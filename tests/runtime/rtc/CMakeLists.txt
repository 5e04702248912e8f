add_executable(rtc_calls calls.c)
add_executable(rtc_client client.cpp)
foreach(program rtc_calls rtc_client)
  target_link_libraries(${program} PRIVATE hip_fatbin::rtc)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endforeach()

hfb_add_test(rtc_test SOURCES rtc_test.cpp LIBRARIES hfb_base DEPENDS hip-fatbin rtc_calls rtc_client)
