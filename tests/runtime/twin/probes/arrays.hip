// Arrays, and the copies to, from and between them.

#include "arrays.h"

namespace {

void probe_creation() {
  const auto allocate = [](const char* what, hipExtent extent, unsigned flags = 0,
                           hipChannelFormatDesc format = kFloat) {
    PROBE(hipMalloc3DArray, what, out<hipArray_t>(), &format, extent, flags);
  };
  allocate("line", {100, 0, 0});
  allocate("volume", {100, 3, 2});
  allocate("layered line", {100, 0, 2}, hipArrayLayered);
  allocate("no layers", {100, 3, 0}, hipArrayLayered);
  allocate("no width", {0, 3, 2});
  allocate("a depth and no height", {100, 0, 2});
  allocate("widest", {16384, 1, 0});
  allocate("too wide", {16385, 1, 0});
  allocate("too deep", {1, 1, 8193});
  allocate("cube", {8, 8, 6}, hipArrayCubemap);
  allocate("gathering from a line", {100, 0, 0}, hipArrayTextureGather);
  allocate("unknown flag", {100, 3, 0}, kUnknownFlag);
  allocate("three channels", {100, 3, 0}, 0, {8, 8, 8, 0, hipChannelFormatKindSigned});
  allocate("unequal channels", {100, 3, 0}, 0, {8, 16, 0, 0, hipChannelFormatKindSigned});
  allocate("a gap in the channels", {100, 3, 0}, 0, {8, 0, 8, 0, hipChannelFormatKindSigned});
  allocate("no channels", {100, 3, 0}, 0, {});
  PROBE(hipMallocArray, "ordinary", out<hipArray_t>(), &kFloat, 100, 3, hipArraySurfaceLoadStore);
  PROBE(hipMallocArray, "no format", out<hipArray_t>(), nullptr, 100, 3, 0);
  PROBE(hipMallocArray, "no result", nullptr, &kFloat, 100, 3, 0);

  const HIP_ARRAY_DESCRIPTOR plane{100, 3, HIP_AD_FORMAT_HALF, 2}, three{100, 3, HIP_AD_FORMAT_HALF, 3};
  HIP_ARRAY3D_DESCRIPTOR volume{100, 3, 2, HIP_AD_FORMAT_SIGNED_INT8, 4, 0};
  PROBE(hipArrayCreate, "ordinary", out<hipArray_t>(), &plane);
  PROBE(hipArrayCreate, "three channels", out<hipArray_t>(), &three);
  PROBE(hipArrayCreate, "no description", out<hipArray_t>(), nullptr);
  PROBE(hipArray3DCreate, "ordinary", out<hipArray_t>(), &volume);
  PROBE(hipArray3DCreate, "no description", out<hipArray_t>(), nullptr);
  PROBE(hipMallocMipmappedArray, "ordinary", out<hipMipmappedArray_t>(), &kFloat, {8, 8, 0}, 2, 0);
  PROBE(hipMipmappedArrayCreate, "ordinary", out<hipMipmappedArray_t>(), &volume, 2);

  const auto frees = [](auto probe) {
    const hipArray_t array = new_array({8, 8, 0});
    probe("ordinary", array);
    probe("twice", array);
    probe("null", nullptr);
  };
  frees(CALL(hipFreeArray));
  frees(CALL(hipArrayDestroy));
}

void probe_descriptions() {
  const hipArray_t layered = new_array({100, 0, 2}, kFourBytes, hipArrayLayered);
  for (const auto& [what, array] : {std::pair("layered", layered), std::pair("null", hipArray_t{})}) {
    auto* format = words_out<hipChannelFormatDesc>();
    auto* extent = words_out<hipExtent>();
    PROBE(hipArrayGetInfo, what, format, extent, out<unsigned>(), array);
    PROBE(hipArrayGetDescriptor, what, words_out<HIP_ARRAY_DESCRIPTOR>(), array);
    PROBE(hipArray3DGetDescriptor, what, words_out<HIP_ARRAY3D_DESCRIPTOR>(9), array);
    PROBE(hipGetChannelDesc, what, words_out<hipChannelFormatDesc>(), array);
  }
  if (!layered) return;
  PROBE(hipArrayGetInfo, "no result", nullptr, nullptr, nullptr, layered);
  PROBE(hipArrayGetDescriptor, "no result", nullptr, layered);
  PROBE(hipGetChannelDesc, "no result", nullptr, layered);
}

// A row of `plane` has 64 bytes.
void probe_rectangles(const Fixtures& with, hipArray_t plane) {
  const auto cases = [&](auto probe) {
    probe("ordinary", plane, 4, 1, with.pinned, 64, 16, hipMemcpyDefault);
    probe("no array", nullptr, 4, 1, with.pinned, 64, 16, hipMemcpyDefault);
    if (!plane) return;
    probe("device memory", plane, 4, 1, with.device, 64, 16, hipMemcpyDeviceToDevice);
    probe("no width", plane, 4, 1, with.pinned, 64, 0, hipMemcpyDefault);
    probe("no memory", plane, 4, 1, nullptr, 64, 16, hipMemcpyDefault);
    probe("beyond the width", plane, 52, 1, with.pinned, 64, 16, hipMemcpyDefault);
    probe("beyond the height", plane, 4, 7, with.pinned, 64, 16, hipMemcpyDefault);
    probe("pitch below the width", plane, 4, 1, with.pinned, 8, 16, hipMemcpyDefault);
    probe("kind 7", plane, 4, 1, with.pinned, 64, 16, static_cast<hipMemcpyKind>(7));
  };
  const auto into = [&](auto probe, auto... stream) {
    cases([&](const char* what, hipArray_t array, int x, int y, char* memory, int pitch, int width,
              hipMemcpyKind kind) { probe(what, array, x, y, memory, pitch, width, 2, kind, stream...); });
  };
  const auto out_of = [&](auto probe, auto... stream) {
    cases([&](const char* what, hipArray_t array, int x, int y, char* memory, int pitch, int width,
              hipMemcpyKind kind) { probe(what, memory, pitch, array, x, y, width, 2, kind, stream...); });
  };
  WITH_TWIN(into, hipMemcpy2DToArray);
  into(CALL(hipMemcpy2DToArrayAsync), with.stream);
  into(CALL(hipMemcpy2DToArrayAsync_spt), with.stream);
  WITH_TWIN(out_of, hipMemcpy2DFromArray);
  out_of(CALL(hipMemcpy2DFromArrayAsync), with.stream);
  out_of(CALL(hipMemcpy2DFromArrayAsync_spt), with.stream);

  const hipArray_t same = new_array({16, 8, 0}),
                   wider = new_array({16, 8, 0}, {32, 32, 0, 0, hipChannelFormatKindFloat});
  PROBE(hipMemcpy2DArrayToArray, "ordinary", same, 0, 0, plane, 4, 1, 16, 2, hipMemcpyDeviceToDevice);
  PROBE(hipMemcpy2DArrayToArray, "beyond the height", same, 0, 7, plane, 4, 1, 16, 2, hipMemcpyDeviceToDevice);
  PROBE(hipMemcpy2DArrayToArray, "other texels", wider, 0, 0, plane, 0, 0, 16, 2, hipMemcpyDeviceToDevice);
}

void probe_runs(const Fixtures& with, hipArray_t plane) {
  const hipArray_t line = new_array({16, 0, 0}), other_line = new_array({16, 0, 0});
  const auto runs = [&](const char* what, hipArray_t array, size_t offset, size_t size) {
    PROBE(hipMemcpyHtoA, what, array, offset, with.pageable, size);
    PROBE(hipMemcpyHtoAAsync, what, array, offset, with.pinned, size, with.stream);
    PROBE(hipMemcpyDtoA, what, array, offset, with.device, size);
    PROBE(hipMemcpyAtoH, what, with.pageable, array, offset, size);
    PROBE(hipMemcpyAtoHAsync, what, with.pinned, array, offset, size, with.stream);
    PROBE(hipMemcpyAtoD, what, with.device, array, offset, size);
    PROBE(hipMemcpyAtoA, what, other_line, 0, array, offset, size);
  };
  runs("ordinary", line, 8, 16);
  runs("beyond the width", line, 56, 16);
  runs("no array", nullptr, 8, 16);
  const auto rows = [&](const char* what, hipArray_t array, size_t x, size_t size) {
    PROBE(hipMemcpyToArray, what, array, x, 0, with.pageable, size, hipMemcpyHostToDevice);
    PROBE(hipMemcpyFromArray, what, with.pageable, array, x, 0, size, hipMemcpyDeviceToHost);
    PROBE(hipMemcpyFromArray_spt, what, with.pageable, array, x, 0, size, hipMemcpyDeviceToHost);
  };
  rows("whole", plane, 0, 512);
  rows("too much", plane, 0, 1024);
  rows("no array", nullptr, 0, 512);
}

void probe_structs(const Fixtures& with, hipArray_t plane) {
  const hipArray_t volume = new_array({16, 8, 4});
  hipGraph_t graph;
  must(hipGraphCreate(&graph, 0));
  const auto changed = [&](const std::string& what, auto change) {
    hipMemcpy3DParms copy{
        .srcPtr = {with.pinned, 64, 64, 8}, .dstArray = volume, .extent = {4, 4, 4}, .kind = hipMemcpyHostToDevice};
    change(copy);
    PROBE(hipMemcpy3D, "array, " + what, &copy);
    PROBE(hipGraphAddMemcpyNode, "array, " + what, out<hipGraphNode_t>(), graph, nullptr, 0, &copy);
  };
  changed("ordinary", [](auto&) {});
  changed("beyond the width", [](auto& copy) { copy.dstPos.x = 13; });
  changed("beyond the depth", [](auto& copy) { copy.dstPos.z = 1; });
  changed("with a pointer too", [&](auto& copy) { copy.dstPtr = {with.device, 64, 64, 8}; });

  for (const auto& [what, y] :
       {std::pair("array, ordinary", size_t{4}), std::pair("array, beyond the height", size_t{5})}) {
    const auto into = [&]<class Copy>(Copy copy, hipArray_t array) {
      copy.srcMemoryType = hipMemoryTypeHost, copy.srcHost = with.pinned, copy.srcPitch = 64;
      copy.dstMemoryType = hipMemoryTypeArray, copy.dstArray = array, copy.dstY = y;
      copy.WidthInBytes = 16, copy.Height = 4;
      return new Copy(copy);
    };
    PROBE(hipMemcpyParam2D, what, into(hip_Memcpy2D{}, plane));
    PROBE(hipDrvMemcpy3D, what, into(HIP_MEMCPY3D{.srcHeight = 8, .Depth = 2}, volume));
  }
}

}  // namespace

void probe_arrays() {
  const Fixtures with;
  const hipArray_t plane = new_array({16, 8, 0});
  probe_creation();
  probe_descriptions();
  probe_rectangles(with, plane);
  probe_runs(with, plane);
  if (plane) probe_structs(with, plane);
}
