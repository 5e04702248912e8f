// texture<>, a texture that is a global variable, and the overloads that bind one.
#ifndef HIP_DETAIL_TEXTURE_REFERENCES_H
#define HIP_DETAIL_TEXTURE_REFERENCES_H

#include "../channel_descriptor.h"

extern "C++" {

// The attribute gives each such variable a twin on the device, and registers it.
template <class _Tp, int __shape = hipTextureType1D, hipTextureReadMode __mode = hipReadModeElementType>
struct
#ifdef __HIP__
    __attribute__((__device_builtin_texture_type__))
#endif
    texture : textureReference {
  texture(int __is_normalized = 0, hipTextureFilterMode __filter = hipFilterModePoint,
          hipTextureAddressMode __edges = hipAddressModeClamp,
          hipChannelFormatDesc __format = hipCreateChannelDesc<_Tp>())
      : textureReference() {
    normalized = __is_normalized;
    readMode = __mode;
    filterMode = __filter;
    addressMode[0] = addressMode[1] = addressMode[2] = __edges;
    channelDesc = __format;
  }
};

inline hipError_t hipBindTexture(size_t* __offset, const textureReference& __texture, const void* __memory,
                                 const hipChannelFormatDesc& __format, size_t __size = ~0u) {
  return hipBindTexture(__offset, &__texture, __memory, &__format, __size);
}
inline hipError_t hipBindTexture(size_t* __offset, const textureReference& __texture, const void* __memory,
                                 size_t __size = ~0u) {
  return hipBindTexture(__offset, __texture, __memory, __texture.channelDesc, __size);
}

inline hipError_t hipBindTexture2D(size_t* __offset, const textureReference& __texture, const void* __memory,
                                   const hipChannelFormatDesc& __format, size_t __width, size_t __height,
                                   size_t __pitch) {
  return hipBindTexture2D(__offset, &__texture, __memory, &__format, __width, __height, __pitch);
}
inline hipError_t hipBindTexture2D(size_t* __offset, const textureReference& __texture, const void* __memory,
                                   size_t __width, size_t __height, size_t __pitch) {
  return hipBindTexture2D(__offset, __texture, __memory, __texture.channelDesc, __width, __height, __pitch);
}

inline hipError_t hipBindTextureToArray(const textureReference& __texture, hipArray_const_t __array,
                                        const hipChannelFormatDesc& __format) {
  return hipBindTextureToArray(&__texture, __array, &__format);
}
inline hipError_t hipBindTextureToArray(const textureReference& __texture, hipArray_const_t __array) {
  hipChannelFormatDesc __format;
  const hipError_t __status = hipGetChannelDesc(&__format, __array);
  return __status == hipSuccess ? hipBindTextureToArray(__texture, __array, __format) : __status;
}

inline hipError_t hipUnbindTexture(const textureReference& __texture) { return hipUnbindTexture(&__texture); }
}

#endif
