/* Copies and fills in two and three dimensions, described by structs. */
#ifndef HIP_DETAIL_COPY_TYPES_H
#define HIP_DETAIL_COPY_TYPES_H

#include "api_types.h"

typedef struct hipArray* hipArray_t;

typedef struct hipPitchedPtr {
  void* ptr;
  size_t pitch, xsize, ysize;
} hipPitchedPtr;

typedef struct hipExtent {
  size_t width, height, depth;
} hipExtent;

typedef struct hipPos {
  size_t x, y, z;
} hipPos;

typedef struct hipMemcpy3DParms {
  hipArray_t srcArray;
  hipPos srcPos;
  hipPitchedPtr srcPtr;
  hipArray_t dstArray;
  hipPos dstPos;
  hipPitchedPtr dstPtr;
  hipExtent extent;
  hipMemcpyKind kind;
} hipMemcpy3DParms;

typedef struct hip_Memcpy2D {
  size_t srcXInBytes, srcY;
  hipMemoryType srcMemoryType;
  const void* srcHost;
  hipDeviceptr_t srcDevice;
  hipArray_t srcArray;
  size_t srcPitch, dstXInBytes, dstY;
  hipMemoryType dstMemoryType;
  void* dstHost;
  hipDeviceptr_t dstDevice;
  hipArray_t dstArray;
  size_t dstPitch, WidthInBytes, Height;
} hip_Memcpy2D;

typedef struct HIP_MEMCPY3D {
  size_t srcXInBytes, srcY, srcZ, srcLOD;
  hipMemoryType srcMemoryType;
  const void* srcHost;
  hipDeviceptr_t srcDevice;
  hipArray_t srcArray;
  size_t srcPitch, srcHeight, dstXInBytes, dstY, dstZ, dstLOD;
  hipMemoryType dstMemoryType;
  void* dstHost;
  hipDeviceptr_t dstDevice;
  hipArray_t dstArray;
  size_t dstPitch, dstHeight, WidthInBytes, Height, Depth;
} HIP_MEMCPY3D;

static inline hipPitchedPtr make_hipPitchedPtr(void* __pointer, size_t __pitch, size_t __width, size_t __height) {
  const hipPitchedPtr __made = {__pointer, __pitch, __width, __height};
  return __made;
}

static inline hipPos make_hipPos(size_t __x, size_t __y, size_t __z) {
  const hipPos __made = {__x, __y, __z};
  return __made;
}

static inline hipExtent make_hipExtent(size_t __width, size_t __height, size_t __depth) {
  const hipExtent __made = {__width, __height, __depth};
  return __made;
}

#endif
