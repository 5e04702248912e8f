/* All of HIP: the host API and, when compiled as HIP, what kernels can use on AMD and SPIR-V targets. */
#ifndef HIP_HIP_RUNTIME_H
#define HIP_HIP_RUNTIME_H

#include "channel_descriptor.h"
#include "detail/keywords.h"
#include "hip_runtime_api.h"
#include "library_types.h"

#ifdef __cplusplus
#include "detail/texture_references.h"
#include "detail/vector_types.h"
#endif

#ifdef __HIP__
#include "detail/amd_builtins.h"
#include "detail/atomics.h"
#include "detail/clocks.h"
#include "detail/indices.h"
#include "detail/launch.h"
#include "detail/synchronization.h"
#include "detail/warp.h"
#include "detail/warps/masks.h"

/* These need the standard library, which clang cannot parse when it builds SPIR-V for a Windows host. */
#if __STDC_HOSTED__ || !defined(_WIN32)
/* Sources count on AMD's header to bring these. */
#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <string>
#include <tuple>
#include <utility>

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

/* Outside the guard, since a source may have included this file before rocPRIM does. */
#ifdef ROCPRIM_CONFIG_HPP_
#include "detail/for_rocprim.h"
#endif
