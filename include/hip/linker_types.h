/* The options and the kinds of input of a link at run time. */
#ifndef HIP_LINKER_TYPES_H
#define HIP_LINKER_TYPES_H

#include "hip_runtime_api.h"

typedef enum hipJitCacheMode {
  hipJitCacheOptionNone = 0,
  hipJitCacheOptionCG = 1,
  hipJitCacheOptionCA = 2
} hipJitCacheMode;

typedef enum hipJitFallback { hipJitPreferPTX = 0, hipJitPreferBinary = 1 } hipJitFallback;

#endif
