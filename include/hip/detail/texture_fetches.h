// Reading textures, and reading and writing surfaces, through ROCm's device libraries.
//
// An object points at the hardware's descriptor of its image, and a texture's sampler follows that.
#ifndef HIP_DETAIL_TEXTURE_FETCHES_H
#define HIP_DETAIL_TEXTURE_FETCHES_H

#include "integers.h"
#include "target.h"
#include "texture_references.h"
#include "vector_types.h"

namespace __hfb {

// Four channels of 32 bits. They hold integers if the format does.
using _Texel = _Packed<float, 4>;

#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__) && !defined(__HIP_NO_IMAGE_SUPPORT) && !defined(__gfx940__)
using _Descriptor = __attribute__((__address_space__(4))) unsigned*;
__HFB_DEVICE _Descriptor __image_of(const void* __object) {
  return reinterpret_cast<_Descriptor>(reinterpret_cast<unsigned long long>(__object));
}
#else
// Clang reports this call of a host function only if a kernel can reach it.
using _Descriptor = unsigned*;
_Descriptor __this_target_has_no_texture_units();
__host__ __HFB_DEVICE _Descriptor __image_of(const void*) { return __this_target_has_no_texture_units(); }
#endif

__HFB_DEVICE _Descriptor __sampler_of(hipTextureObject_t __texture) {
  constexpr int __kImageWords = 12;
  return __image_of(__texture) + __kImageWords;
}

#define __HFB_IMAGE_SHAPE(shape, Place)                                                 \
  __device__ _Texel __ockl_image_sample##shape(_Descriptor, _Descriptor, Place(float)); \
  __device__ _Texel __ockl_image_load##shape(_Descriptor, Place(int));                  \
  __device__ void __ockl_image_store##shape(_Descriptor, Place(int), _Texel);
#define __HFB_ONE(T) T
#define __HFB_TWO(T) _Packed<T, 2>
#define __HFB_FOUR(T) _Packed<T, 4>
extern "C" {
__HFB_IMAGE_SHAPE(_1D, __HFB_ONE)
__HFB_IMAGE_SHAPE(_1Da, __HFB_TWO)
__HFB_IMAGE_SHAPE(_2D, __HFB_TWO)
__HFB_IMAGE_SHAPE(_2Da, __HFB_FOUR)
__HFB_IMAGE_SHAPE(_3D, __HFB_FOUR)
__device__ _Texel __ockl_image_load_1Db(_Descriptor, int);
__device__ int __ockl_image_channel_data_type_1D(_Descriptor);
__device__ int __ockl_image_channel_order_1D(_Descriptor);
}
#undef __HFB_FOUR
#undef __HFB_TWO
#undef __HFB_ONE
#undef __HFB_IMAGE_SHAPE

// Kernels give a surface's x in bytes. HSA's numbers for the channels' type and order give the size of a texel.
__HFB_DEVICE int __column(hipSurfaceObject_t __surface, int __bytes) {
  constexpr int __kTypesOf2Bytes = 1 << 1 | 1 << 3 | 1 << 9 | 1 << 12 | 1 << 14,
                __kTypesOf4Bytes = 1 << 10 | 1 << 13 | 1 << 15;
  constexpr int __kOneChannel = 1, __kTwoChannels = 3;
  const int __type = 1 << __ockl_image_channel_data_type_1D(__image_of(__surface));
  const int __order = __ockl_image_channel_order_1D(__image_of(__surface));
  return __bytes >> (__type & __kTypesOf4Bytes   ? 2
                     : __type & __kTypesOf2Bytes ? 1
                                                 : 0) >>
         (__order == __kOneChannel    ? 0
          : __order == __kTwoChannels ? 1
                                      : 2);
}

template <class _Tp>
struct _Channels {
  using _Scalar = _Tp;
  using _Normalized = float;
};
template <class _Tp, unsigned _Np>
struct _Channels<HIP_vector_type<_Tp, _Np>> {
  using _Scalar = _Tp;
  using _Normalized = HIP_vector_type<float, _Np>;
};

template <class _Tp>
struct _TexelOf {
  static constexpr int __kCount = __hfb_texel<_Tp>::__channels;
  static_assert(__hfb_texel<_Tp>::__bits != 0 && __kCount != 3,
                "a texel has 1, 2 or 4 channels, of float or of an integer of up to 32 bits");
  using _Scalar = typename _Channels<_Tp>::_Scalar;
  using _Wide = decltype(+_Scalar());
  struct _Parts {
    _Scalar __at[__kCount];
  };

  static __HFB_DEVICE _Tp __unpack(_Texel __texel) {
    const auto __wide = __builtin_bit_cast(_Packed<_Wide, 4>, __texel);
    _Parts __parts;
    for (int __i = 0; __i < __kCount; ++__i) __parts.__at[__i] = static_cast<_Scalar>(__wide[__i]);
    return __builtin_bit_cast(_Tp, __parts);
  }

  static __HFB_DEVICE _Texel __pack(_Tp __value) {
    const auto __parts = __builtin_bit_cast(_Parts, __value);
    _Packed<_Wide, 4> __wide = {};
    for (int __i = 0; __i < __kCount; ++__i) __wide[__i] = __parts.__at[__i];
    return __builtin_bit_cast(_Texel, __wide);
  }
};

// What a fetch from a texture<> gives.
template <class _Tp, hipTextureReadMode __mode>
struct _Fetched {
  using _Type = _Tp;
};
template <class _Tp>
struct _Fetched<_Tp, hipReadModeNormalizedFloat> {
  using _Type = typename _Channels<_Tp>::_Normalized;
};

}  // namespace __hfb

#define __HFB_LIST(...) __VA_ARGS__

// A fetch from an object, the same into a pointer, and a fetch from a texture<>.
#define __HFB_FETCH(name, type, parameters, ...)                                                                \
  template <class _Tp>                                                                                          \
  __HFB_DEVICE _Tp name(hipTextureObject_t __texture, __HFB_LIST parameters) {                                  \
    return __hfb::_TexelOf<_Tp>::__unpack(__VA_ARGS__);                                                         \
  }                                                                                                             \
  template <class _Tp>                                                                                          \
  __HFB_DEVICE void name(_Tp* __out, hipTextureObject_t __texture, __HFB_LIST parameters) {                     \
    *__out = __hfb::_TexelOf<_Tp>::__unpack(__VA_ARGS__);                                                       \
  }                                                                                                             \
  template <class _Tp, hipTextureReadMode __mode, class _Result = typename __hfb::_Fetched<_Tp, __mode>::_Type> \
  __HFB_DEVICE _Result name(const texture<_Tp, type, __mode>& __reference, __HFB_LIST parameters) {             \
    const hipTextureObject_t __texture = __reference.textureObject;                                             \
    return __hfb::_TexelOf<_Result>::__unpack(__VA_ARGS__);                                                     \
  }

// Every texture has a single level, so the forms that choose a level all read that one.
#define __HFB_SAMPLES(name, type, shape, Gradient, parameters, ...)                              \
  __HFB_FETCH(name, type, parameters, __HFB_SAMPLE(shape, __VA_ARGS__))                          \
  __HFB_FETCH(name##Lod, type, (__HFB_LIST parameters, float), __HFB_SAMPLE(shape, __VA_ARGS__)) \
  __HFB_FETCH(name##Grad, type, (__HFB_LIST parameters, Gradient, Gradient), __HFB_SAMPLE(shape, __VA_ARGS__))
#define __HFB_SAMPLE(shape, ...) \
  __hfb::__ockl_image_sample##shape(__hfb::__image_of(__texture), __hfb::__sampler_of(__texture), __VA_ARGS__)

__HFB_FETCH(tex1Dfetch, hipTextureType1D, (int __x), __hfb::__ockl_image_load_1Db(__hfb::__image_of(__texture), __x))
__HFB_SAMPLES(tex1D, hipTextureType1D, _1D, float, (float __x), __x)
__HFB_SAMPLES(tex2D, hipTextureType2D, _2D, float2, (float __x, float __y), {__x, __y})
__HFB_SAMPLES(tex3D, hipTextureType3D, _3D, float4, (float __x, float __y, float __z), {__x, __y, __z, 0})
__HFB_SAMPLES(tex1DLayered, hipTextureType1DLayered, _1Da, float, (float __x, int __layer),
              {__x, static_cast<float>(__layer)})
__HFB_SAMPLES(tex2DLayered, hipTextureType2DLayered, _2Da, float2, (float __x, float __y, int __layer),
              {__x, __y, static_cast<float>(__layer), 0})

#define __HFB_SURFACE(name, shape, parameters, ...)                                                                 \
  template <class _Tp>                                                                                              \
  __HFB_DEVICE void name##read(_Tp* __out, hipSurfaceObject_t __surface, __HFB_LIST parameters) {                   \
    __x = __hfb::__column(__surface, __x);                                                                          \
    *__out =                                                                                                        \
        __hfb::_TexelOf<_Tp>::__unpack(__hfb::__ockl_image_load##shape(__hfb::__image_of(__surface), __VA_ARGS__)); \
  }                                                                                                                 \
  template <class _Tp>                                                                                              \
  __HFB_DEVICE void name##write(_Tp __value, hipSurfaceObject_t __surface, __HFB_LIST parameters) {                 \
    __x = __hfb::__column(__surface, __x);                                                                          \
    __hfb::__ockl_image_store##shape(__hfb::__image_of(__surface), __VA_ARGS__,                                     \
                                     __hfb::_TexelOf<_Tp>::__pack(__value));                                        \
  }

__HFB_SURFACE(surf1D, _1D, (int __x), __x)
__HFB_SURFACE(surf2D, _2D, (int __x, int __y), {__x, __y})
__HFB_SURFACE(surf3D, _3D, (int __x, int __y, int __z), {__x, __y, __z, 0})
__HFB_SURFACE(surf1DLayered, _1Da, (int __x, int __layer), {__x, __layer})
__HFB_SURFACE(surf2DLayered, _2Da, (int __x, int __y, int __layer), {__x, __y, __layer, 0})

// As with AMD's, what lies outside reads as 0 whatever the hipSurfaceBoundaryMode.
template <class _Tp>
__HFB_DEVICE void surf1Dread(_Tp* __out, hipSurfaceObject_t __surface, int __x, int) {
  surf1Dread(__out, __surface, __x);
}

#define __HFB_ABSENT(name, why)                   \
  template <class _Tp = int, class... _Arguments> \
  __device__ __attribute__((__unavailable__(why))) _Tp name(_Arguments...);
#define __HFB_CUBE_MAP(name) __HFB_ABSENT(name, "hip-fatbin has no cube maps")
#define __HFB_CUBE_MAPS(shape)    \
  __HFB_CUBE_MAP(tex##shape)      \
  __HFB_CUBE_MAP(tex##shape##Lod) \
  __HFB_CUBE_MAP(tex##shape##Grad) __HFB_CUBE_MAP(surf##shape##read) __HFB_CUBE_MAP(surf##shape##write)
__HFB_CUBE_MAPS(Cubemap)
__HFB_CUBE_MAPS(CubemapLayered)
__HFB_ABSENT(tex2Dgather, "hip-fatbin cannot gather; read the four texels with tex2D")

#undef __HFB_CUBE_MAPS
#undef __HFB_CUBE_MAP
#undef __HFB_ABSENT
#undef __HFB_SURFACE
#undef __HFB_SAMPLE
#undef __HFB_SAMPLES
#undef __HFB_FETCH
#undef __HFB_LIST

#endif
