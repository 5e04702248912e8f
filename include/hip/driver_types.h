/* The types of the host API. */
#ifndef HIP_DRIVER_TYPES_H
#define HIP_DRIVER_TYPES_H

#include "hip_runtime_api.h"

#endif
