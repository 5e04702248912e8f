// Making, freeing and asking about arrays.

#include "runtime/core/texture/formats.h"
#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

hipError_t malloc_array(const char* call, hipArray_t* array, const hipChannelFormatDesc* channels, hipExtent extent,
                        unsigned flags) {
  return entry(call, [&](Session& session) -> Status {
    HFB_CHECK(require(array && channels, "the format or the pointer for the result is null"));
    HFB_TRY(const TexelFormat format, texel_format(*channels));
    HFB_TRY(*array, create_array(session, format, extent, flags));
    return {};
  });
}

template <class Description>
hipError_t create_as_driver(const char* call, hipArray_t* array, const Description* description) {
  return entry(call, [&](Session& session) -> Status {
    HFB_CHECK(require(array && description, "the description or the pointer for the result is null"));
    HFB_TRY(const TexelFormat format, texel_format(description->Format, description->NumChannels));
    hipExtent extent{description->Width, description->Height, 0};
    unsigned flags = hipArrayDefault;
    if constexpr (std::is_same_v<Description, HIP_ARRAY3D_DESCRIPTOR>) {
      extent.depth = description->Depth;
      flags = description->Flags;
    }
    HFB_TRY(*array, create_array(session, format, extent, flags));
    return {};
  });
}

hipError_t read_array(const char* call, hipArray_const_t handle, auto answer) {
  return entry(call, [&](Session& session) -> Status {
    HFB_TRY(const auto array, session.textures.arrays.find(handle));
    return answer(array->description, array->flags);
  });
}

}  // namespace

// The constructor of a global texture calls this before `main`.
hipChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w, hipChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

hipError_t hipMallocArray(hipArray_t* array, const hipChannelFormatDesc* format, size_t width, size_t height,
                          unsigned flags) {
  return malloc_array(__func__, array, format, {width, height, 0}, flags);
}

hipError_t hipMalloc3DArray(hipArray_t* array, const hipChannelFormatDesc* format, hipExtent extent, unsigned flags) {
  return malloc_array(__func__, array, format, extent, flags);
}

hipError_t hipArrayCreate(hipArray_t* array, const HIP_ARRAY_DESCRIPTOR* description) {
  return create_as_driver(__func__, array, description);
}

hipError_t hipArray3DCreate(hipArray_t* array, const HIP_ARRAY3D_DESCRIPTOR* description) {
  return create_as_driver(__func__, array, description);
}

hipError_t hipFreeArray(hipArray_t array) {
  return cleanup_entry(__func__, [&](Session& session) { return destroy_array(session, array); });
}

hipError_t hipArrayDestroy(hipArray_t array) {
  return cleanup_entry(__func__, [&](Session& session) { return destroy_array(session, array); });
}

hipError_t hipArrayGetInfo(hipChannelFormatDesc* format, hipExtent* extent, unsigned* flags, hipArray_t array) {
  return read_array(__func__, array, [&](const hipArray& it, unsigned its_flags) {
    if (format) *format = it.desc;
    if (extent) *extent = {it.width, it.height, it.depth};
    if (flags) *flags = its_flags;
    return Status();
  });
}

hipError_t hipArrayGetDescriptor(HIP_ARRAY_DESCRIPTOR* description, hipArray_t array) {
  return read_array(__func__, array, [&](const hipArray& it, unsigned) {
    return store(description, {it.width, it.height, it.Format, it.NumChannels});
  });
}

hipError_t hipArray3DGetDescriptor(HIP_ARRAY3D_DESCRIPTOR* description, hipArray_t array) {
  return read_array(__func__, array, [&](const hipArray& it, unsigned flags) {
    return store(description, {it.width, it.height, it.depth, it.Format, it.NumChannels, flags});
  });
}

hipError_t hipGetChannelDesc(hipChannelFormatDesc* format, hipArray_const_t array) {
  return read_array(__func__, array, [&](const hipArray& it, unsigned) { return store(format, it.desc); });
}
