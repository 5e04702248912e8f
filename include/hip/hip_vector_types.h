/* int2, float4 and their kin. */
#ifndef HIP_HIP_VECTOR_TYPES_H
#define HIP_HIP_VECTOR_TYPES_H

#ifdef __cplusplus
#include "detail/vector_types.h"
#endif

#endif
