// Texture objects, surface objects and texture references, with the descriptors that kernels load from them.

#include "arrays.h"

namespace {

// Addresses differ from run to run. So does an array's layout: AMD's are tiled.
std::string text_of_descriptor(const void* object, hipResourceType type, bool has_sampler) {
  unsigned words[16] = {};
  // A fetch from linear memory uses no sampler.
  std::memcpy(words, object, has_sampler && type != hipResourceTypeLinear ? sizeof words : 11 * sizeof(unsigned));
  const uint64_t address = uint64_t{words[1]} << 32 | words[0];
  const uint64_t start = type == hipResourceTypeLinear ? address << 16 >> 16 : address << 24 >> 16;
  words[0] = words[11] = 0;
  words[1] &= type == hipResourceTypeLinear ? ~0xffffU : ~0xffU;
  if (type == hipResourceTypeArray) {
    constexpr unsigned kTiling = 0x1f << 20, kFirstLayered = 12, kLine = 8, kVolume = 10;
    const unsigned kind = words[3] >> 28;
    words[3] &= ~kTiling;
    if (kind == kLine || kind == kFirstLayered) words[2] &= 0x3fff;  // AMD gives a line the greatest height
    words[4] = kind == kVolume || kind >= kFirstLayered ? words[4] & 0x1fff : 0;  // the depth, without the pitch
  }
  return text_of_address(reinterpret_cast<void*>(start)) + ' ' + text_of_words(words + 1, 15);
}

template <class Object>
Object* descriptor_out(hipResourceType type) {
  Object* place = ignored<Object>();
  add_result([=] { return text_of_descriptor(*place, type, std::is_same_v<Object, hipTextureObject_t>); });
  return place;
}

hipResourceDesc linear(void* memory, size_t size, hipChannelFormatDesc format = kFloat) {
  return {hipResourceTypeLinear, {.linear = {memory, format, size}}};
}
hipResourceDesc pitched(void* memory, size_t width, size_t height, size_t pitch) {
  return {hipResourceTypePitch2D, {.pitch2D = {memory, kFloat, width, height, pitch}}};
}
hipResourceDesc of_array(hipArray_t array) { return {hipResourceTypeArray, {.array = {array}}}; }

void probe_texture(const std::string& what, hipResourceDesc resource, hipTextureDesc reading = {},
                   const hipResourceViewDesc* view = nullptr) {
  PROBE(hipCreateTextureObject, what, descriptor_out<hipTextureObject_t>(resource.resType), &resource, &reading, view);
}

void probe_resources(const Fixtures& with) {
  probe_texture("linear", linear(with.device + 256, 1000));
  probe_texture("linear, pinned", linear(with.pinned, 1000));
  void* large = nullptr;
  must(hipMalloc(&large, size_t{1} << 32));
  probe_texture("linear, largest", linear(large, 0xffffff00, {8, 0, 0, 0, hipChannelFormatKindSigned}));
  probe_texture("pitched, largest", pitched(large, 16384, 16384, 65536));
  must(hipFree(large));
  probe_texture("linear, null", linear(nullptr, 1000));
  probe_texture("linear, odd address", linear(with.device + 4, 1000));
  probe_texture("linear, empty", linear(with.device, 0));
  probe_texture("linear, past the end", linear(with.device, 2 * kSize));
  probe_texture("linear, pageable", linear(with.pageable, 1000));
  probe_texture("pitched", pitched(with.device, 10, 4, 256));
  probe_texture("pitched widely", pitched(with.device, 10, 4, 768));
  probe_texture("pitched, null", pitched(nullptr, 10, 4, 256));
  probe_texture("pitched, odd address", pitched(with.device + 4, 10, 4, 256));
  probe_texture("pitched oddly", pitched(with.device, 10, 4, 100));
  probe_texture("pitched, too wide", pitched(with.device, 20000, 1, 81920));
  probe_texture("pitched, past the end", pitched(with.device, 10, 17, 256));
  probe_texture("line", of_array(new_array({100, 0, 0})));
  probe_texture("plane", of_array(new_array({100, 3, 0})));
  probe_texture("volume", of_array(new_array({100, 3, 2})));
  probe_texture("layered line", of_array(new_array({100, 0, 5}, kFloat, hipArrayLayered)));
  probe_texture("layered plane", of_array(new_array({100, 3, 5}, kFloat, hipArrayLayered)));
  probe_texture("deepest", of_array(new_array({1, 1, 8192})));
  probe_texture("no array", of_array(nullptr));
  probe_texture("mipmapped", {hipResourceTypeMipmappedArray});
  const hipTextureDesc reading{};
  PROBE(hipCreateTextureObject, "no resource", ignored<hipTextureObject_t>(), nullptr, &reading, nullptr);
  const hipResourceDesc memory = linear(with.device, kSize);
  PROBE(hipCreateTextureObject, "no reading", ignored<hipTextureObject_t>(), &memory, nullptr, nullptr);
  PROBE(hipCreateTextureObject, "no result", nullptr, &memory, &reading, nullptr);
}

void probe_formats(const Fixtures& with) {
  for (const auto kind : {hipChannelFormatKindSigned, hipChannelFormatKindUnsigned, hipChannelFormatKindFloat}) {
    for (int bits = kind == hipChannelFormatKindFloat ? 16 : 8; bits <= 32; bits *= 2) {
      for (const int count : {1, 2, 4}) {
        const hipChannelFormatDesc format{bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 2 ? bits : 0, kind};
        const std::string what = text_of(count) + " of " + text_of(bits) + " bits of kind " + text_of(kind);
        probe_texture(what, linear(with.device, kSize, format));
        probe_texture(what + " as floats", linear(with.device, kSize, format),
                      {.readMode = hipReadModeNormalizedFloat});
        PROBE(hipDeviceGetTexture1DLinearMaxWidth, what, out<size_t>(), &format, 0);
      }
    }
  }
  PROBE(hipDeviceGetTexture1DLinearMaxWidth, "no format", out<size_t>(), nullptr, 0);
  PROBE(hipDeviceGetTexture1DLinearMaxWidth, "device 2", out<size_t>(), &kFloat, 2);
  const hipResourceDesc bytes = of_array(new_array({16, 8, 0}, kFourBytes));
  probe_texture("sRGB", bytes, {.readMode = hipReadModeNormalizedFloat, .sRGB = 1});
  probe_texture("sRGB as integers", bytes, {.sRGB = 1});
  const hipResourceViewDesc shorts{hipResViewFormatSignedShort2, 16, 8};
  probe_texture("a view", bytes, {}, &shorts);
  probe_texture("a view of linear memory", linear(with.device, kSize), {}, &shorts);
}

void probe_sampling() {
  const hipResourceDesc plane = of_array(new_array({16, 8, 0})), volume = of_array(new_array({16, 8, 4}));
  for (int first = 0; first < 4; ++first) {
    for (const int normalized : {0, 1}) {
      hipTextureDesc reading{.normalizedCoords = normalized};
      for (int axis = 0; axis < 3; ++axis)
        reading.addressMode[axis] = static_cast<hipTextureAddressMode>((first + axis) % 4);
      probe_texture("modes from " + text_of(first) + (normalized ? ", normalized" : ""), volume, reading);
    }
  }
  probe_texture("filtered plane", plane, {.filterMode = hipFilterModeLinear});
  probe_texture("filtered volume", volume, {.filterMode = hipFilterModeLinear});
  probe_texture("anisotropy", plane, {.maxAnisotropy = 4});
  probe_texture("bias", plane, {.mipmapLevelBias = 1});
}

void probe_objects(const Fixtures& with) {
  const HIP_RESOURCE_DESC memory{HIP_RESOURCE_TYPE_PITCH2D,
                                 {.pitch2D = {with.device, HIP_AD_FORMAT_SIGNED_INT16, 2, 10, 4, 256}}};
  const HIP_TEXTURE_DESC reading{.addressMode = {HIP_TR_ADDRESS_MODE_MIRROR, HIP_TR_ADDRESS_MODE_BORDER},
                                 .filterMode = HIP_TR_FILTER_MODE_LINEAR,
                                 .flags = HIP_TRSF_NORMALIZED_COORDINATES,
                                 .maxMipmapLevelClamp = 2};
  auto* made = descriptor_out<hipTextureObject_t>(hipResourceTypePitch2D);
  PROBE(hipTexObjectCreate, "ordinary", made, &memory, &reading, nullptr);
  PROBE(hipTexObjectCreate, "no resource", ignored<hipTextureObject_t>(), nullptr, &reading, nullptr);
  for (const auto& [what, texture] : {std::pair("ordinary", *made), std::pair("null", hipTextureObject_t{})}) {
    auto* resource = ignored<hipResourceDesc>();
    add_result([=] { return text_of(resource->res.pitch2D.devPtr) + text_of_words(&resource->res.pitch2D.desc, 5); });
    PROBE(hipGetTextureObjectResourceDesc, what, resource, texture);
    auto* in_driver_form = ignored<HIP_RESOURCE_DESC>();
    add_result([=] { return text_of_words(&in_driver_form->res.pitch2D.format, 8); });
    PROBE(hipTexObjectGetResourceDesc, what, in_driver_form, texture);
    PROBE(hipGetTextureObjectTextureDesc, what, words_out<hipTextureDesc>(), texture);
    PROBE(hipTexObjectGetTextureDesc, what, words_out<HIP_TEXTURE_DESC>(14), texture);
    PROBE(hipGetTextureObjectResourceViewDesc, what, words_out<hipResourceViewDesc>(1), texture);
    PROBE(hipTexObjectGetResourceViewDesc, what, words_out<HIP_RESOURCE_VIEW_DESC>(1), texture);
  }
  PROBE(hipTexObjectDestroy, "ordinary", *made);
  PROBE(hipDestroyTextureObject, "null", nullptr);
  if (*made) PROBE(hipDestroyTextureObject, undefined("freed memory"), *made);

  const hipResourceDesc plane = of_array(new_array({16, 8, 0}, kFourBytes, hipArraySurfaceLoadStore));
  const hipResourceDesc layered = of_array(new_array({16, 8, 2}, kFloat, hipArrayLayered));
  const hipResourceDesc bytes = linear(with.device, kSize);
  auto* surface = descriptor_out<hipSurfaceObject_t>(hipResourceTypeArray);
  PROBE(hipCreateSurfaceObject, "ordinary", surface, &plane);
  PROBE(hipCreateSurfaceObject, "not for surfaces", ignored<hipSurfaceObject_t>(), &layered);
  PROBE(hipCreateSurfaceObject, "linear", ignored<hipSurfaceObject_t>(), &bytes);
  PROBE(hipDestroySurfaceObject, "ordinary", *surface);
  PROBE(hipDestroySurfaceObject, "null", nullptr);
}

void probe_settings(textureReference* texture, const char* what) {
  PROBE(hipTexRefSetAddressMode, what, texture, 1, hipAddressModeMirror);
  PROBE(hipTexRefGetAddressMode, what, out<hipTextureAddressMode>(), texture, 1);
  PROBE(hipTexRefSetFilterMode, what, texture, hipFilterModeLinear);
  PROBE(hipTexRefGetFilterMode, what, out<hipTextureFilterMode>(), texture);
  PROBE(hipTexRefSetFlags, what, texture, HIP_TRSF_READ_AS_INTEGER | HIP_TRSF_SRGB);
  PROBE(hipTexRefGetFlags, what, out<unsigned>(), texture);
  PROBE(hipTexRefSetFormat, what, texture, HIP_AD_FORMAT_HALF, 2);
  PROBE(hipTexRefGetFormat, what, out<hipArray_Format>(), ignored<int>(), texture);
  PROBE(hipTexRefSetMaxAnisotropy, what, texture, 4);
  PROBE(hipTexRefGetMaxAnisotropy, what, out<int>(), texture);
  PROBE(hipTexRefSetMipmapFilterMode, what, texture, hipFilterModeLinear);
  PROBE(hipTexRefGetMipmapFilterMode, what, out<hipTextureFilterMode>(), texture);
  PROBE(hipTexRefSetMipmapLevelBias, what, texture, 2);
  PROBE(hipTexRefGetMipmapLevelBias, what, out<float>(), texture);
  PROBE(hipTexRefSetMipmapLevelClamp, what, texture, 1, 3);
  PROBE(hipTexRefGetMipmapLevelClamp, what, ignored<float>(), out<float>(), texture);
  float color[4] = {};
  PROBE(hipTexRefSetBorderColor, what, texture, color);
  PROBE(hipTexRefGetBorderColor, what, color, texture);
}

void probe_references(const Fixtures& with) {
  textureReference* texture = texture_symbol();
  const auto show = [&](hipResourceType type) {
    add_result([=] { return text_of_descriptor(texture->textureObject, type, true); });
  };
  const hipArray_t plane = new_array({16, 8, 0});
  PROBE(hipGetTextureReference, "ordinary", out<const textureReference*>(), texture);
  PROBE(hipTexRefGetAddress, "not bound", out<hipDeviceptr_t>(), texture);
  show(hipResourceTypeLinear);
  PROBE(hipBindTexture, "ordinary", out<size_t>(), texture, with.device, &kFloat, 1000);
  PROBE(hipGetTextureAlignmentOffset, "ordinary", out<size_t>(), texture);
  PROBE(hipTexRefGetAddress, "ordinary", out<hipDeviceptr_t>(), texture);
  PROBE(hipTexRefGetArray, "linear", out<hipArray_t>(), texture);
  show(hipResourceTypePitch2D);
  PROBE(hipBindTexture2D, "ordinary", nullptr, texture, with.device, &kFloat, 10, 4, 256);
  show(hipResourceTypeArray);
  PROBE(hipBindTextureToArray, "ordinary", texture, plane, &kFourBytes);
  PROBE(hipTexRefGetArray, "ordinary", out<hipArray_t>(), texture);
  PROBE(hipTexRefGetAddress, "array", out<hipDeviceptr_t>(), texture);
  PROBE(hipUnbindTexture, "ordinary", texture);
  PROBE(hipUnbindTexture, "twice", texture);
  PROBE(hipUnbindTexture, "null", nullptr);
  // A binding that fails leaves AMD's reference with an object that it has freed.
  const auto unbound = [&] { return texture->textureObject = nullptr, texture; };
  PROBE(hipBindTexture, "no size", nullptr, unbound(), with.device, &kFloat, UINT_MAX);
  PROBE(hipBindTexture, "with an offset", out<size_t>(), unbound(), with.device + 4, &kFloat, 1000);
  PROBE(hipBindTexture, "odd address", nullptr, unbound(), with.device + 4, &kFloat, 1000);
  PROBE(hipBindTexture, "no memory", nullptr, unbound(), nullptr, &kFloat, 1000);
  PROBE(hipBindTexture, "no texture", nullptr, nullptr, with.device, &kFloat, 1000);
  PROBE(hipBindTexture, "no format", nullptr, unbound(), with.device, nullptr, 1000);
  PROBE(hipBindTextureToArray, "no array", unbound(), nullptr, &kFloat);
  PROBE(hipBindTexture2D, "no memory", nullptr, unbound(), nullptr, &kFloat, 10, 4, 256);
  PROBE(hipBindTexture2D, "no pitch", nullptr, unbound(), with.device, &kFloat, 10, 4, 0);
  PROBE(hipBindTexture, "not registered", nullptr, ignored<textureReference>(), with.device, &kFloat, 1000);

  PROBE(hipModuleGetTexRef, "unknown name", out<textureReference*>(), with.module, "nothing");
  PROBE(hipModuleGetTexRef, "no name", out<textureReference*>(), with.module, "");
  PROBE(hipModuleGetTexRef, "a variable", out<textureReference*>(), with.module, "variable");
  texture = ignored<textureReference>();
  PROBE(hipModuleGetTexRef, "ordinary", &texture, with.module, "texture_variable");
  const HIP_ARRAY_DESCRIPTOR rows{10, 4, HIP_AD_FORMAT_UNSIGNED_INT16, 1};
  show(hipResourceTypeLinear);
  PROBE(hipTexRefSetAddress, "ordinary", out<size_t>(), texture, with.device, 1000);
  show(hipResourceTypePitch2D);
  PROBE(hipTexRefSetAddress2D, "ordinary", texture, &rows, with.device, 256);
  show(hipResourceTypeArray);
  PROBE(hipTexRefSetArray, "ordinary", texture, plane, HIP_TRSA_OVERRIDE_FORMAT);
  PROBE(hipTexRefSetArray, "no flags", texture, plane, 0);
  PROBE(hipTexRefSetAddress2D, "not registered", ignored<textureReference>(), &rows, with.device, 256);
  probe_settings(texture, "ordinary");
  probe_settings(nullptr, "null");
  PROBE(hipTexRefSetAddressMode, "axis 3", texture, 3, hipAddressModeMirror);
}

}  // namespace

void probe_textures() {
  const Fixtures with;
  probe_resources(with);
  probe_formats(with);
  probe_sampling();
  probe_objects(with);
  probe_references(with);
}
