/* hipCreateChannelDesc<T>(), which gives the format of a scalar or a vector. */
#ifndef HIP_CHANNEL_DESCRIPTOR_H
#define HIP_CHANNEL_DESCRIPTOR_H

#include "hip_runtime_api.h"

#ifdef __cplusplus
extern "C++" {

template <class _Tp, unsigned _Np>
struct HIP_vector_type;

/* A type that is not named below has no format. */
template <class _Tp>
struct __hfb_texel {
  enum { __bits = 0, __channels = 0, __kind = hipChannelFormatKindNone };
};

#define __HFB_TEXEL(type, kind)                                        \
  template <>                                                          \
  struct __hfb_texel<type> {                                           \
    enum { __bits = 8 * sizeof(type), __channels = 1, __kind = kind }; \
  };
__HFB_TEXEL(char, hipChannelFormatKindSigned)
__HFB_TEXEL(signed char, hipChannelFormatKindSigned)
__HFB_TEXEL(short, hipChannelFormatKindSigned)
__HFB_TEXEL(int, hipChannelFormatKindSigned)
__HFB_TEXEL(unsigned char, hipChannelFormatKindUnsigned)
__HFB_TEXEL(unsigned short, hipChannelFormatKindUnsigned)
__HFB_TEXEL(unsigned, hipChannelFormatKindUnsigned)
__HFB_TEXEL(float, hipChannelFormatKindFloat)
#undef __HFB_TEXEL

template <class _Tp, unsigned _Np>
struct __hfb_texel<HIP_vector_type<_Tp, _Np>> {
  enum { __bits = __hfb_texel<_Tp>::__bits, __channels = _Np, __kind = __hfb_texel<_Tp>::__kind };
};

template <class _Tp>
inline hipChannelFormatDesc hipCreateChannelDesc() {
  const int __size = __hfb_texel<_Tp>::__bits, __count = __hfb_texel<_Tp>::__channels;
  const hipChannelFormatDesc __format = {__size, __count > 1 ? __size : 0, __count > 2 ? __size : 0,
                                         __count > 3 ? __size : 0,
                                         static_cast<hipChannelFormatKind>(__hfb_texel<_Tp>::__kind)};
  return __format;
}
}
#endif

#endif
