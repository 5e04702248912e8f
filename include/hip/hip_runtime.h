/* All of HIP: the host API and, when compiled as HIP, what kernels can use on AMD and SPIR-V targets. */
#ifndef HIP_HIP_RUNTIME_H
#define HIP_HIP_RUNTIME_H

#include "channel_descriptor.h"
#include "detail/keywords.h"
#include "hip_runtime_api.h"

#ifdef __cplusplus
#include "detail/texture_references.h"
#include "detail/vector_types.h"
#endif

#ifdef __HIP__
#include "detail/atomics.h"
#include "detail/clocks.h"
#include "detail/indices.h"
#include "detail/launch.h"
#include "detail/synchronization.h"
#include "detail/warp.h"

/* These need the standard library, which clang cannot parse when it builds SPIR-V for a Windows host. */
#if __STDC_HOSTED__ || !defined(_WIN32)
#include "detail/conversions.h"
#include "detail/integers.h"
#include "detail/library_checks.h"
#include "detail/maths.h"
#include "detail/memory.h"
#include "detail/output.h"
#include "detail/rounding.h"
#include "detail/special_functions.h"
#include "detail/texture_fetches.h"
#endif
#endif

#endif
