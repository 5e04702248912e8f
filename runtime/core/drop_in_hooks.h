/* What a libamdhip64 of ours asks of libhip_fatbin. The two are built and installed together, so these may change. */
#pragma once

#include "hip/hip_runtime_api.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Its constructor calls this with its major version. */
void __hfb_announce_release(int major);

/* A function of AMD's libhiprtc of that release. If there is none, this logs why and returns null. */
typedef void hfb_any_function(void);
hfb_any_function* __hfb_find_rtc_function(int major, const char* name);

/* The two pointer queries as HIP 5 answers them. */
hipError_t __hfb_hip5_pointer_attributes(hipPointerAttribute_t* attributes, const void* pointer);
hipError_t __hfb_hip5_pointer_attribute(void* value, hipPointer_attribute attribute, hipDeviceptr_t pointer);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
