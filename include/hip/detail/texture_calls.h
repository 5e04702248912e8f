/* The calls for arrays, textures and surfaces. This is a part of hip_runtime_api.h, which gives them their linkage. */
#ifndef HIP_DETAIL_TEXTURE_CALLS_H
#define HIP_DETAIL_TEXTURE_CALLS_H

/* Arrays. Their sizes count texels, and a dimension that an array lacks is 0. */
hipChannelFormatDesc hipCreateChannelDesc(int __x, int __y, int __z, int __w, hipChannelFormatKind __kind);
hipError_t hipMallocArray(hipArray_t* __array, const hipChannelFormatDesc* __format, size_t __width,
                          size_t __height HIP_DEFAULT(0), unsigned __flags HIP_DEFAULT(hipArrayDefault));
hipError_t hipMalloc3DArray(hipArray_t* __array, const hipChannelFormatDesc* __format, hipExtent __extent,
                            unsigned __flags);
hipError_t hipArrayCreate(hipArray_t* __array, const HIP_ARRAY_DESCRIPTOR* __description);
hipError_t hipArray3DCreate(hipArray_t* __array, const HIP_ARRAY3D_DESCRIPTOR* __description);
hipError_t hipFreeArray(hipArray_t __array);
hipError_t hipArrayDestroy(hipArray_t __array);
hipError_t hipArrayGetInfo(hipChannelFormatDesc* __format, hipExtent* __extent, unsigned* __flags, hipArray_t __array);
hipError_t hipArrayGetDescriptor(HIP_ARRAY_DESCRIPTOR* __description, hipArray_t __array);
hipError_t hipArray3DGetDescriptor(HIP_ARRAY3D_DESCRIPTOR* __description, hipArray_t __array);
hipError_t hipGetChannelDesc(hipChannelFormatDesc* __format, hipArray_const_t __array);

/* Copies to, from and between arrays. Here `x`, a width and an offset count bytes. */
hipError_t hipMemcpy2DToArray(hipArray_t __to, size_t __x, size_t __y, const void* __from, size_t __pitch,
                              size_t __width, size_t __height, hipMemcpyKind __kind);
hipError_t hipMemcpy2DToArrayAsync(hipArray_t __to, size_t __x, size_t __y, const void* __from, size_t __pitch,
                                   size_t __width, size_t __height, hipMemcpyKind __kind,
                                   hipStream_t __stream HIP_DEFAULT(0));
hipError_t hipMemcpy2DFromArray(void* __to, size_t __pitch, hipArray_const_t __from, size_t __x, size_t __y,
                                size_t __width, size_t __height, hipMemcpyKind __kind);
hipError_t hipMemcpy2DFromArrayAsync(void* __to, size_t __pitch, hipArray_const_t __from, size_t __x, size_t __y,
                                     size_t __width, size_t __height, hipMemcpyKind __kind,
                                     hipStream_t __stream HIP_DEFAULT(0));
hipError_t hipMemcpy2DArrayToArray(hipArray_t __to, size_t __to_x, size_t __to_y, hipArray_const_t __from,
                                   size_t __from_x, size_t __from_y, size_t __width, size_t __height,
                                   hipMemcpyKind __kind);
hipError_t hipMemcpyToArray(hipArray_t __to, size_t __x, size_t __y, const void* __from, size_t __size,
                            hipMemcpyKind __kind);
hipError_t hipMemcpyFromArray(void* __to, hipArray_const_t __from, size_t __x, size_t __y, size_t __size,
                              hipMemcpyKind __kind);
hipError_t hipMemcpyHtoA(hipArray_t __to, size_t __offset, const void* __from, size_t __size);
hipError_t hipMemcpyHtoAAsync(hipArray_t __to, size_t __offset, const void* __from, size_t __size,
                              hipStream_t __stream);
hipError_t hipMemcpyDtoA(hipArray_t __to, size_t __offset, hipDeviceptr_t __from, size_t __size);
hipError_t hipMemcpyAtoH(void* __to, hipArray_t __from, size_t __offset, size_t __size);
hipError_t hipMemcpyAtoHAsync(void* __to, hipArray_t __from, size_t __offset, size_t __size, hipStream_t __stream);
hipError_t hipMemcpyAtoD(hipDeviceptr_t __to, hipArray_t __from, size_t __offset, size_t __size);
hipError_t hipMemcpyAtoA(hipArray_t __to, size_t __to_offset, hipArray_t __from, size_t __from_offset, size_t __size);

/* Texture and surface objects */
hipError_t hipDeviceGetTexture1DLinearMaxWidth(size_t* __width, const hipChannelFormatDesc* __format, int __device);
hipError_t hipCreateTextureObject(hipTextureObject_t* __texture, const hipResourceDesc* __resource,
                                  const hipTextureDesc* __reading, const struct hipResourceViewDesc* __view);
hipError_t hipDestroyTextureObject(hipTextureObject_t __texture);
hipError_t hipGetTextureObjectResourceDesc(hipResourceDesc* __resource, hipTextureObject_t __texture);
hipError_t hipGetTextureObjectTextureDesc(hipTextureDesc* __reading, hipTextureObject_t __texture);
hipError_t hipGetTextureObjectResourceViewDesc(struct hipResourceViewDesc* __view, hipTextureObject_t __texture);
hipError_t hipTexObjectCreate(hipTextureObject_t* __texture, const HIP_RESOURCE_DESC* __resource,
                              const HIP_TEXTURE_DESC* __reading, const HIP_RESOURCE_VIEW_DESC* __view);
hipError_t hipTexObjectDestroy(hipTextureObject_t __texture);
hipError_t hipTexObjectGetResourceDesc(HIP_RESOURCE_DESC* __resource, hipTextureObject_t __texture);
hipError_t hipTexObjectGetTextureDesc(HIP_TEXTURE_DESC* __reading, hipTextureObject_t __texture);
hipError_t hipTexObjectGetResourceViewDesc(HIP_RESOURCE_VIEW_DESC* __view, hipTextureObject_t __texture);
hipError_t hipCreateSurfaceObject(hipSurfaceObject_t* __surface, const hipResourceDesc* __resource);
hipError_t hipDestroySurfaceObject(hipSurfaceObject_t __surface);

/* Binding texture references */
hipError_t hipGetTextureReference(const textureReference** __texture, const void* __symbol);
hipError_t hipModuleGetTexRef(textureReference** __texture, hipModule_t __module, const char* __name);
hipError_t hipBindTexture(size_t* __offset, const textureReference* __texture, const void* __memory,
                          const hipChannelFormatDesc* __format, size_t __size HIP_DEFAULT(0xffffffff));
hipError_t hipBindTexture2D(size_t* __offset, const textureReference* __texture, const void* __memory,
                            const hipChannelFormatDesc* __format, size_t __width, size_t __height, size_t __pitch);
hipError_t hipBindTextureToArray(const textureReference* __texture, hipArray_const_t __array,
                                 const hipChannelFormatDesc* __format);
hipError_t hipUnbindTexture(const textureReference* __texture);
hipError_t hipGetTextureAlignmentOffset(size_t* __offset, const textureReference* __texture);
hipError_t hipTexRefSetAddress(size_t* __offset, textureReference* __texture, hipDeviceptr_t __memory, size_t __size);
hipError_t hipTexRefSetAddress2D(textureReference* __texture, const HIP_ARRAY_DESCRIPTOR* __description,
                                 hipDeviceptr_t __memory, size_t __pitch);
hipError_t hipTexRefSetArray(textureReference* __texture, hipArray_const_t __array, unsigned __flags);
hipError_t hipTexRefGetAddress(hipDeviceptr_t* __memory, const textureReference* __texture);
hipError_t hipTexRefGetArray(hipArray_t* __array, const textureReference* __texture);

/* Their settings, which take effect at the next binding */
hipError_t hipTexRefSetAddressMode(textureReference* __texture, int __axis, enum hipTextureAddressMode __mode);
hipError_t hipTexRefGetAddressMode(enum hipTextureAddressMode* __mode, const textureReference* __texture, int __axis);
hipError_t hipTexRefSetBorderColor(textureReference* __texture, float* __color);
hipError_t hipTexRefGetBorderColor(float* __color, const textureReference* __texture);
hipError_t hipTexRefSetFilterMode(textureReference* __texture, enum hipTextureFilterMode __mode);
hipError_t hipTexRefGetFilterMode(enum hipTextureFilterMode* __mode, const textureReference* __texture);
hipError_t hipTexRefSetFlags(textureReference* __texture, unsigned __flags);
hipError_t hipTexRefGetFlags(unsigned* __flags, const textureReference* __texture);
hipError_t hipTexRefSetFormat(textureReference* __texture, hipArray_Format __format, int __channels);
hipError_t hipTexRefGetFormat(hipArray_Format* __format, int* __channels, const textureReference* __texture);
hipError_t hipTexRefSetMaxAnisotropy(textureReference* __texture, unsigned __anisotropy);
hipError_t hipTexRefGetMaxAnisotropy(int* __anisotropy, const textureReference* __texture);
hipError_t hipTexRefSetMipmapFilterMode(textureReference* __texture, enum hipTextureFilterMode __mode);
hipError_t hipTexRefGetMipmapFilterMode(enum hipTextureFilterMode* __mode, const textureReference* __texture);
hipError_t hipTexRefSetMipmapLevelBias(textureReference* __texture, float __bias);
hipError_t hipTexRefGetMipmapLevelBias(float* __bias, const textureReference* __texture);
hipError_t hipTexRefSetMipmapLevelClamp(textureReference* __texture, float __least, float __most);
hipError_t hipTexRefGetMipmapLevelClamp(float* __least, float* __most, const textureReference* __texture);

#endif
