# hip_fatbin_place_device_code(TARGET)
#
# Links TARGET with the script that puts HIP, OpenMP and SYCL device code behind .bss, so that there may be more than
# 2 GiB of it. For a static, object or interface library, it applies to whatever links that. It takes GNU ld or lld.
include_guard(GLOBAL)

function(hip_fatbin_place_device_code target)
  set(script $<TARGET_FILE_DIR:hip_fatbin::hip_fatbin>/hip_fatbin/device_code.ld)
  get_target_property(type ${target} TYPE)
  if(NOT type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
    set(scope INTERFACE_)
  else()
    set(scope "")
  endif()
  # One word, which CMake passes only once however many libraries ask for it.
  set_property(TARGET ${target} APPEND PROPERTY ${scope}LINK_OPTIONS "$<BUILD_INTERFACE:-T${script}>")
  set_property(TARGET ${target} APPEND PROPERTY ${scope}LINK_DEPENDS "$<BUILD_INTERFACE:${script}>")
endfunction()
