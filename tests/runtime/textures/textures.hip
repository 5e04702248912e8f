// Arrays, textures and surfaces, on AMD's headers or on ours. Each part prints its name once its results have been
// found right.
#include <hip/hip_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#define CHECK(...) ((__VA_ARGS__) ? void() : (std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__), std::exit(1)))
#define OK(...) CHECK((__VA_ARGS__) == hipSuccess)

texture<float, 1, hipReadModeElementType> global_line;
texture<float, 2, hipReadModeElementType> global_plane;

template <class T>
__global__ void fetch(hipTextureObject_t texture, int index, T* out) {
  *out = tex1Dfetch<T>(texture, index);
}
extern "C" __global__ void fetch_global(int index, float* out) { *out = tex1Dfetch(global_line, index); }
__global__ void sample_global(float x, float y, float* out) { *out = tex2D(global_plane, x, y); }
__global__ void sample_line(hipTextureObject_t texture, float x, float* out) { *out = tex1D<float>(texture, x); }
__global__ void sample_plane(hipTextureObject_t texture, float x, float y, float* out) {
  *out = tex2D<float>(texture, x, y);
}
__global__ void sample_volume(hipTextureObject_t texture, float x, float y, float z, float* out) {
  *out = tex3D<float>(texture, x, y, z);
}
__global__ void sample_layered_line(hipTextureObject_t texture, float x, int layer, float* out) {
  *out = tex1DLayered<float>(texture, x, layer);
}
__global__ void sample_layered_plane(hipTextureObject_t texture, float x, float y, int layer, float* out) {
  *out = tex2DLayered<float>(texture, x, y, layer);
}
__global__ void negate(hipSurfaceObject_t surface) {
  float value;
  surf2Dread(&value, surface, threadIdx.x * sizeof(float), threadIdx.y);
  surf2Dwrite(-value, surface, threadIdx.x * sizeof(float), threadIdx.y);
}

#ifdef OUR_HEADERS
// AMD's headers take a surface's layer for a level, and some of their other forms do not compile.
texture<uchar2, hipTextureType1D, hipReadModeNormalizedFloat> global_pairs;

__global__ void fetch_pair(float2* out) { *out = tex1Dfetch(global_pairs, 1); }
__global__ void sample_levels(hipTextureObject_t texture, float4* out) {
  tex2DLayered(&out->x, texture, 1.5F, 1.5F, 1);
  out->y = tex2DLayeredLod<float>(texture, 2.5F, 1.5F, 2, 3);
  out->z = tex2DLayeredGrad<float>(texture, 3.5F, 1.5F, 2, {4, 0}, {0, 4});
  out->w = tex2DLod(global_plane, 4.5F, 2.5F, 0);
}
__global__ void swap_texels(hipSurfaceObject_t line, hipSurfaceObject_t lines, hipSurfaceObject_t planes,
                            hipSurfaceObject_t volume, float4* out) {
  surf1Dread(&out->x, line, 4, hipBoundaryModeZero);
  surf1DLayeredread(&out->y, lines, 8, 2);
  surf2DLayeredread(&out->z, planes, 12, 4, 1);
  surf3Dread(&out->w, volume, 16, 3, 2);
  surf1Dwrite(out->w, line, 4);
  surf1DLayeredwrite(out->z, lines, 8, 2);
  surf2DLayeredwrite(out->y, planes, 12, 4, 1);
  surf3Dwrite(out->x, volume, 16, 3, 2);
}
template <class T>
__global__ void write_second(hipSurfaceObject_t surface, T value, T* out) {
  surf2Dwrite(value, surface, sizeof(T), 0);
  surf2Dread(out, surface, -1, 0);
}
#endif

namespace {

// A row is no multiple of any alignment.
constexpr size_t kWidth = 70, kHeight = 5, kDepth = 3, kRow = kWidth * sizeof(float);
const hipChannelFormatDesc kFloat = hipCreateChannelDesc<float>();

// Each texel holds its own number.
std::vector<float> numbered(size_t count = kWidth * kHeight * kDepth) {
  std::vector<float> texels(count);
  std::iota(texels.begin(), texels.end(), 0.0F);
  return texels;
}
float number_of(size_t x, size_t y, size_t z = 0) { return static_cast<float>((z * kHeight + y) * kWidth + x); }

template <class T = float, class... Parameters, class... Arguments>
T result_of(void (*kernel)(Parameters...), Arguments... arguments) {
  T* out = nullptr;
  OK(hipHostMalloc(&out, sizeof(T)));
  kernel<<<1, 1>>>(arguments..., out);
  OK(hipDeviceSynchronize());
  const T result = *out;
  OK(hipHostFree(out));
  return result;
}

template <class T>
T* on_device(const std::vector<T>& values) {
  T* memory = nullptr;
  OK(hipMalloc(&memory, values.size() * sizeof(T)));
  OK(hipMemcpy(memory, values.data(), values.size() * sizeof(T), hipMemcpyHostToDevice));
  return memory;
}

hipResourceDesc numbered_array(size_t height, size_t depth = 0, unsigned flags = 0) {
  hipResourceDesc resource{hipResourceTypeArray};
  OK(hipMalloc3DArray(&resource.res.array.array, &kFloat, {kWidth, height, depth}, flags));
  std::vector<float> texels = numbered();
  hipMemcpy3DParms copy{};
  copy.extent = {kWidth, height ? height : 1, depth ? depth : 1};
  copy.srcPtr = {texels.data(), kRow, kWidth, copy.extent.height};
  copy.dstArray = resource.res.array.array;
  copy.kind = hipMemcpyHostToDevice;
  OK(hipMemcpy3D(&copy));
  return resource;
}

std::vector<float> contents(hipArray_t plane) {
  std::vector<float> texels(kWidth * kHeight);
  OK(hipMemcpy2DFromArray(texels.data(), kRow, plane, 0, 0, kRow, kHeight, hipMemcpyDeviceToHost));
  return texels;
}

hipTextureObject_t texture_of(const hipResourceDesc& resource, const hipTextureDesc& reading = {}) {
  hipTextureObject_t texture = nullptr;
  OK(hipCreateTextureObject(&texture, &resource, &reading, nullptr));
  return texture;
}

template <class T>
hipTextureObject_t linear_texture(const std::vector<T>& values, hipTextureReadMode mode = hipReadModeElementType) {
  hipResourceDesc resource{hipResourceTypeLinear};
  resource.res.linear = {on_device(values), hipCreateChannelDesc<T>(), values.size() * sizeof(T)};
  hipTextureDesc reading{};
  reading.readMode = mode;
  return texture_of(resource, reading);
}

void linear_memory() {
  CHECK(result_of(fetch<float>, linear_texture(numbered()), 1000) == 1000);
  const short2 pair = result_of<short2>(fetch<short2>, linear_texture<short2>({{1, 2}, {-3, 4}}), 1);
  CHECK(pair.x == -3 && pair.y == 4);
  const uint4 four = result_of<uint4>(fetch<uint4>, linear_texture<uint4>({{1, 2, 3, 4}, {5, 6, 7, ~0U}}), 1);
  CHECK(four.x == 5 && four.y == 6 && four.z == 7 && four.w == ~0U);
  CHECK(result_of(fetch<float>, linear_texture<unsigned char>({0, 51}, hipReadModeNormalizedFloat), 1) == 0.2F);
  CHECK(result_of(fetch<float>, linear_texture<short>({-32768}, hipReadModeNormalizedFloat), 0) == -1);
}

void pitched_memory() {
  hipResourceDesc resource{hipResourceTypePitch2D};
  resource.res.pitch2D = {on_device(numbered()), kFloat, 10, 4, 768};
  CHECK(result_of(sample_plane, texture_of(resource), 3.5F, 2.5F) == 2 * 192 + 3);
}

void geometries() {
  CHECK(result_of(sample_line, texture_of(numbered_array(0)), 69.5F) == 69);
  CHECK(result_of(sample_plane, texture_of(numbered_array(kHeight)), 69.5F, 4.5F) == number_of(69, 4));
  CHECK(result_of(sample_volume, texture_of(numbered_array(kHeight, kDepth)), 68.5F, 3.5F, 2.5F) ==
        number_of(68, 3, 2));
  CHECK(result_of(sample_layered_line, texture_of(numbered_array(0, kDepth, hipArrayLayered)), 7.5F, 2) ==
        number_of(7, 2));
  CHECK(result_of(sample_layered_plane, texture_of(numbered_array(kHeight, kDepth, hipArrayLayered)), 7.5F, 1.5F, 2) ==
        number_of(7, 1, 2));
}

void sampling() {
  const hipResourceDesc plane = numbered_array(kHeight);
  hipTextureDesc reading{{hipAddressModeClamp, hipAddressModeBorder}};
  CHECK(result_of(sample_plane, texture_of(plane, reading), 99.0F, 1.5F) == number_of(69, 1));
  CHECK(result_of(sample_plane, texture_of(plane, reading), 1.5F, 99.0F) == 0);
  reading.filterMode = hipFilterModeLinear;
  CHECK(result_of(sample_plane, texture_of(plane, reading), 2.75F, 2.0F) == number_of(2, 1) + 0.25F + kWidth / 2);
  reading = {{hipAddressModeWrap, hipAddressModeMirror}};
  reading.normalizedCoords = 1;
  CHECK(result_of(sample_plane, texture_of(plane, reading), 73.5F / kWidth, 6.5F / kHeight) == number_of(3, 3));
}

hipSurfaceObject_t surface_of(const hipResourceDesc& array) {
  hipSurfaceObject_t surface = nullptr;
  OK(hipCreateSurfaceObject(&surface, &array));
  return surface;
}

void surfaces() {
  const hipResourceDesc plane = numbered_array(kHeight, 0, hipArraySurfaceLoadStore);
  const hipSurfaceObject_t surface = surface_of(plane);
  negate<<<1, dim3(kWidth, kHeight)>>>(surface);
  OK(hipDestroySurfaceObject(surface));
  std::vector<float> expected = numbered(kWidth * kHeight);
  for (float& texel : expected) texel = -texel;
  CHECK(contents(plane.res.array.array) == expected);
}

void references() {
  float* memory = on_device(numbered());
  size_t offset = 0;
  OK(hipBindTexture(nullptr, global_line, memory));
  CHECK(result_of(fetch_global, 1049) == 1049);
  OK(hipBindTexture(&offset, global_line, memory + 65, 40));
  CHECK(offset == sizeof(float) && result_of(fetch_global, 1 + 9) == 65 + 9);
  CHECK(hipBindTexture(nullptr, global_line, memory + 1, 40) == hipErrorInvalidValue);
  CHECK(result_of(fetch_global, 1) == 65);
  OK(hipBindTextureToArray(global_plane, numbered_array(kHeight).res.array.array));
  CHECK(result_of(sample_global, 5.5F, 3.5F) == number_of(5, 3));

  // Each device has a binding of its own.
  OK(hipSetDevice(1));
  OK(hipBindTexture(nullptr, global_line, on_device<float>({-1}), sizeof(float)));
  CHECK(result_of(fetch_global, 0) == -1);
  OK(hipUnbindTexture(global_line));
  OK(hipSetDevice(0));
  CHECK(result_of(fetch_global, 1) == 65);
}

// The module is this file's device code.
void module_references(const char* path) {
  hipModule_t module = nullptr;
  hipFunction_t kernel = nullptr;
  textureReference *reference = nullptr, *again = nullptr;
  OK(hipModuleLoad(&module, path));
  OK(hipModuleGetFunction(&kernel, module, "fetch_global"));
  OK(hipModuleGetTexRef(&reference, module, "global_line"));
  OK(hipModuleGetTexRef(&again, module, "global_line"));
  CHECK(again == reference);
  float* memory = on_device(numbered());
  OK(hipTexRefSetAddress(nullptr, reference, memory, kRow));
  int index = 42;
  void* arguments[] = {&index, &memory};
  OK(hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  OK(hipModuleUnload(module));
  float found = 0;
  OK(hipMemcpy(&found, memory, sizeof found, hipMemcpyDeviceToHost));
  CHECK(found == 42);
}

void copies() {
  const hipArray_t plane = numbered_array(kHeight).res.array.array;
  std::vector<float> expected = numbered(kWidth * kHeight);
  // From within one row, over two whole ones, into a fourth.
  const std::vector<float> run(10 + 2 * kWidth + 3, -1);
  OK(hipMemcpyToArray(plane, 60 * sizeof(float), 1, run.data(), run.size() * sizeof(float), hipMemcpyHostToDevice));
  std::copy(run.begin(), run.end(), &expected[kWidth + 60]);
  CHECK(contents(plane) == expected);
  CHECK(hipMemcpyToArray(plane, 4, 3, expected.data(), 2 * kRow, hipMemcpyHostToDevice) == hipErrorInvalidValue);
  CHECK(contents(plane) == expected);

  // A graph copies a corner of a volume's last slice, and notices when that is gone.
  hipMemcpy3DParms copy{};
  copy.srcArray = numbered_array(kHeight, kDepth).res.array.array;
  copy.srcPos = {68, 3, 2};
  copy.dstArray = plane;
  copy.dstPos = {1, 0, 0};
  copy.extent = {2, 2, 1};
  copy.kind = hipMemcpyDeviceToDevice;
  hipGraph_t graph = nullptr;
  hipGraphNode_t node = nullptr;
  hipGraphExec_t exec = nullptr;
  OK(hipGraphCreate(&graph, 0));
  OK(hipGraphAddMemcpyNode(&node, graph, nullptr, 0, &copy));
  OK(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
  OK(hipGraphLaunch(exec, nullptr));
  for (size_t i = 0; i < 4; ++i) expected[i / 2 * kWidth + 1 + i % 2] = number_of(68 + i % 2, 3 + i / 2, 2);
  CHECK(contents(plane) == expected);
  OK(hipFreeArray(copy.srcArray));
  CHECK(hipGraphLaunch(exec, nullptr) == hipErrorInvalidValue);
}

void lifetimes() {
  const hipResourceDesc plane = numbered_array(kHeight);
  const hipTextureObject_t texture = texture_of(plane);
  OK(hipFreeArray(plane.res.array.array));
  OK(hipMemset(on_device(numbered()), 0, kRow * kHeight));
  CHECK(result_of(sample_plane, texture, 1.5F, 1.5F) == number_of(1, 1));

  const hipArray_t array = numbered_array(kHeight).res.array.array;
  OK(hipDeviceReset());
  CHECK(hipDestroyTextureObject(texture) == hipErrorInvalidValue);
  CHECK(hipFreeArray(array) == hipErrorContextIsDestroyed);
  OK(hipBindTexture(nullptr, global_line, on_device<float>({8}), sizeof(float)));
  CHECK(result_of(fetch_global, 0) == 8);
}

#ifdef OUR_HEADERS
template <class T>
void check_surface_of(T value) {
  const hipChannelFormatDesc format = hipCreateChannelDesc<T>();
  hipResourceDesc plane{hipResourceTypeArray};
  OK(hipMallocArray(&plane.res.array.array, &format, 4, 2, hipArraySurfaceLoadStore));
  CHECK(result_of<T>(write_second<T>, surface_of(plane), value) == T{});
  T found{};
  OK(hipMemcpy2DFromArray(&found, sizeof(T), plane.res.array.array, sizeof(T), 0, sizeof(T), 1, hipMemcpyDeviceToHost));
  CHECK(found == value);
}

void other_forms() {
  OK(hipBindTexture(nullptr, global_pairs, on_device<uchar2>({{0, 0}, {51, 255}}), 4));
  CHECK(result_of<float2>(fetch_pair) == float2(0.2F, 1));
  OK(hipBindTexture2D(nullptr, global_plane, on_device(numbered()), 10, 4, 768));
  const hipResourceDesc planes = numbered_array(kHeight, kDepth, hipArrayLayered);
  CHECK(result_of<float4>(sample_levels, texture_of(planes)) ==
        float4(number_of(1, 1, 1), number_of(2, 1, 2), number_of(3, 1, 2), 2 * 192 + 4));

  const auto surface = [](size_t height, size_t depth, unsigned flags) {
    return surface_of(numbered_array(height, depth, flags | hipArraySurfaceLoadStore));
  };
  const auto swap = [line = surface(0, 0, 0), lines = surface(0, kDepth, hipArrayLayered),
                     layers = surface(kHeight, kDepth, hipArrayLayered), volume = surface(kHeight, kDepth, 0)] {
    return result_of<float4>(swap_texels, line, lines, layers, volume);
  };
  const float4 first = swap();
  CHECK(first == float4(1, number_of(2, 2), number_of(3, 4, 1), number_of(4, 3, 2)));
  CHECK(swap() == float4(first.w, first.z, first.y, first.x));
  check_surface_of<unsigned char>(200);
  check_surface_of(short2(-3, 4));
  check_surface_of(int4(-1, 2, -3, 4));
}
#endif

}  // namespace

int main(int count, char** arguments) {
#define RUN(part) (part(), std::printf(#part " "))
  RUN(linear_memory), RUN(pitched_memory), RUN(geometries), RUN(sampling);
  RUN(surfaces), RUN(references), RUN(copies), RUN(lifetimes);
#ifdef OUR_HEADERS
  other_forms();
#endif
  if (count > 1) module_references(arguments[1]), std::printf("module");
}
