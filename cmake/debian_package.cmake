# `cpack` writes a .deb. Its Depends are read from the binaries; what is opened at run time, or called by `cc`, is optional.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME hip-fatbin)
# Debian's policy asks for an address, and the project has none, so whoever hands the package on should give theirs.
set(CPACK_PACKAGE_CONTACT "The hip-fatbin maintainers <maintainers@hip-fatbin.example>"
  CACHE STRING "The Debian package's Maintainer, as NAME <ADDRESS>")
set(CPACK_PACKAGE_DESCRIPTION "Registers the fat binaries that compilers embed, and runs their device code
on an AMD GPU, an Intel GPU or the CPU. With a command that explains and
reshapes binaries.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is linked to the runtime depends on this name, so dpkg refuses an upgrade that takes its soname away.
set(CPACK_DEBIAN_PACKAGE_PROVIDES libhip-fatbin${HFB_CORE_SOVERSION})
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "libhsa-runtime64-1, libze1, ocl-icd-libopencl1, clang-19, clang-tools-19, lld-19, llvm-19, rocm-device-libs")

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/debian/triggers CONTENT "activate-noawait ldconfig\n")
# Tells other packages what to depend on. The one that CPack can write would claim libamdhip64 too.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/debian/shlibs CONTENT [[
libhip_fatbin @HFB_CORE_SOVERSION@ hip-fatbin (>= @PROJECT_VERSION@), @CPACK_DEBIAN_PACKAGE_PROVIDES@
libhip_fatbin_forward @HFB_SHIM_SOVERSION@ hip-fatbin (>= @PROJECT_VERSION@)
libhip_fatbin_rtc @HFB_RTC_SOVERSION@ hip-fatbin (>= @PROJECT_VERSION@)
]])
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/debian/triggers ${PROJECT_BINARY_DIR}/debian/shlibs)

include(CPack)
