/* Floats of 8 bits, alone and in vectors of 2 and 4. They are for storage, and have conversions but no arithmetic. */
#ifndef HIP_HIP_FP8_H
#define HIP_HIP_FP8_H

#include "hip_bf16.h"
#include "hip_fp16.h"

/* Every format works on every target. These tell programs which kind the chip's matrix instructions read. */
#if defined(__gfx950__) || defined(__gfx1200__) || defined(__gfx1201__)
#define HIP_FP8_TYPE_FNUZ 0
#else
#define HIP_FP8_TYPE_FNUZ 1
#endif
#ifdef __gfx942__
#define HIP_FP8_TYPE_OCP 0
#else
#define HIP_FP8_TYPE_OCP 1
#endif

typedef enum __hip_fp8_interpretation_t {
  __HIP_E4M3 = 0,
  __HIP_E5M2 = 1,
  __HIP_E4M3_FNUZ = 2,
  __HIP_E5M2_FNUZ = 3
} __hip_fp8_interpretation_t;

typedef enum __hip_saturation_t { __HIP_NOSAT = 0, __HIP_SATFINITE = 1 } __hip_saturation_t;

typedef unsigned char __hip_fp8_storage_t;
typedef unsigned short __hip_fp8x2_storage_t;
typedef unsigned __hip_fp8x4_storage_t;

#ifdef __cplusplus
#include "detail/floats/fp8_conversions.h"
#include "detail/floats/fp8_types.h"
#endif

#endif
