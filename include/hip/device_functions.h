/* The intrinsics of device code. */
#ifndef HIP_DEVICE_FUNCTIONS_H
#define HIP_DEVICE_FUNCTIONS_H

#include "hip_runtime.h"

#endif
