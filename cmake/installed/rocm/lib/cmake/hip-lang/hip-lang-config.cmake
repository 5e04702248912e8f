# CMake reads this as it enables the HIP language, once it has set its own rules.
include(${CMAKE_CURRENT_LIST_DIR}/../hip/hip-config.cmake)
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip::host)

# CMake gives no run path to a target whose only library is its language's runtime.
list(APPEND CMAKE_BUILD_RPATH $<TARGET_FILE_DIR:hip_fatbin::hip_fatbin>)

# `cc` goes in front of the clang that CMake chose. That brings SPIR-V, device linking and the cures for clang's faults.
get_target_property(_hfb_command hip_fatbin::hip-fatbin LOCATION)
foreach(_hfb_rule COMPILE_OBJECT LINK_EXECUTABLE CREATE_SHARED_LIBRARY CREATE_SHARED_MODULE)
  string(REGEX REPLACE "^<CMAKE_HIP_COMPILER>" "\"${_hfb_command}\" cc -no-hip-rt --clang \\0"
    CMAKE_HIP_${_hfb_rule} "${CMAKE_HIP_${_hfb_rule}}")
endforeach()

# CMake learns the system's folders from what clang prints, and `cc` would keep -v for itself.
set(CMAKE_HIP_VERBOSE_FLAG --verbose)
