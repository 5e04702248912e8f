/* pkg-config and the CMake package put this in front of the system's HIP headers. If those are HIP 5's, it binds the
 * calls whose answers HIP 6 changed to the versions in libhip_fatbin that still give the old ones. */
#pragma GCC system_header
#include_next <hip/hip_version.h>

#if HIP_VERSION_MAJOR < 6 && !defined(__HIP_DEVICE_COMPILE__) && !defined(HIP_FATBIN_BOUND_TO_HIP5)
#define HIP_FATBIN_BOUND_TO_HIP5
__asm__(".symver hipPointerGetAttributes, hipPointerGetAttributes@hip_4.2");
__asm__(".symver hipPointerGetAttribute, hipPointerGetAttribute@hip_5.0");
/* The same call, under the name that draws no warning from the linker. */
__asm__(".symver hipGetDeviceProperties, hipGetDevicePropertiesR0000@hip_4.2");
#endif
