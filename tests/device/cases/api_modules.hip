// Modules loaded by hand. Their image is this file's own, for whichever backend is running.
#include <hip_fatbin.h>
#include <unistd.h>

#include <cstdio>

#include "tests/device/harness.h"

__device__ int module_base = 100;

extern "C" __global__ void module_fill(char step, double scale, int* out) {
  const int index = hfb::device_test::global_index();
  out[index] = module_base + static_cast<int>(index * step * scale);
}

extern "C" __global__ void module_sum(int* out, int first, int second) { *out = first + second; }

extern "C" __global__ __launch_bounds__(64) void module_tile(int* out) {
  __shared__ int tile[2048];
  tile[threadIdx.x] = *out;
  __syncthreads();
  *out = tile[*out];
}

namespace hfb::device_test {
namespace {

std::vector<char> own_image() {
  hfb_loaded_image image{};
  image.struct_size = sizeof image;
  CHECK_EQ(hfb_get_kernel_image(reinterpret_cast<const void*>(module_fill), 0, &image), HFB_OK);
  return {static_cast<const char*>(image.code), static_cast<const char*>(image.code) + image.size};
}

hfb_counters totals() {
  hfb_counters counters{};
  counters.struct_size = sizeof counters;
  CHECK_EQ(hfb_get_counters(&counters), HFB_OK);
  return counters;
}

hipFunction_t function_of(hipModule_t module, const char* name = "module_fill") {
  hipFunction_t function = nullptr;
  CHECK_OK(hipModuleGetFunction(&function, module, name));
  return function;
}

void check_fill(hipFunction_t function, int base) {
  const Buffer<int> out(8);
  char step = 4;
  double scale = 0.5;
  int* data = out;
  void* arguments[] = {&step, &scale, &data};
  CHECK_OK(hipModuleLaunchKernel(function, 2, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
  check_each(out.read(), [base](int i) { return base + 2 * i; });
}

}  // namespace

DEVICE_CASE(Modules, DataIsCopiedAndEachModuleHasItsOwnVariables) {
  std::vector<char> image = own_image();
  const size_t size = image.size();
  image.resize(size + 4);  // SPIR-V states no length, and ends at the first word that is not an instruction
  hipModule_t first = nullptr, second = nullptr;
  CHECK_OK(hipModuleLoadData(&first, image.data()));
  CHECK_EQ(totals().bytes_copied, size);
  CHECK_OK(hipModuleLoadDataEx(&second, image.data(), 0, nullptr, nullptr));
  std::fill(image.begin(), image.end(), 0);

  hipDeviceptr_t base = nullptr;
  size_t base_size = 0;
  CHECK_OK(hipModuleGetGlobal(&base, &base_size, first, "module_base"));
  CHECK_EQ(base_size, sizeof(int));
  CHECK_OK(hipMemsetD32(base, 7, 1));
  check_fill(function_of(first), 7);
  CHECK_OK(hipModuleUnload(first));
  check_fill(function_of(second), 100);
}

DEVICE_CASE(Modules, ArgumentsPastTheEndOfAShortBufferAreZero) {
  std::vector<char> image = own_image();
  image.resize(image.size() + 4);
  hipModule_t module = nullptr;
  CHECK_OK(hipModuleLoadData(&module, image.data()));
  const Buffer<int> out(1);
  struct {
    int* out;
    int first;
    int second;
  } packed = {out, 5, 0x301};
  const auto sum_with = [&](size_t size) {
    void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &packed, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     HIP_LAUNCH_PARAM_END};
    CHECK_OK(hipModuleLaunchKernel(function_of(module, "module_sum"), 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
    return out.read()[0];
  };
  CHECK_EQ(sum_with(16), 0x306);
  CHECK_EQ(sum_with(13), 6);
  CHECK_EQ(sum_with(12), 5);
}

DEVICE_CASE(Modules, FileIsMappedAndTakesItsArgumentsAsOneBuffer) {
  const std::vector<char> image = own_image();
  char path[] = "/tmp/hip-fatbin-module-XXXXXX";
  const int file = mkstemp(path);
  CHECK(write(file, image.data(), image.size()) == static_cast<ssize_t>(image.size()) && close(file) == 0);
  hipModule_t module = nullptr;
  const hipError_t loaded = hipModuleLoad(&module, path);
  std::remove(path);
  CHECK_OK(loaded);
  CHECK_EQ(totals().bytes_copied, 0);
  CHECK_EQ(dup(0), file);  // no descriptor was kept

  const Buffer<int> out(12);
  struct {
    char step;
    double scale;
    int* out;
  } packed = {2, 1.5, out};
  size_t size = sizeof packed;
  void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &packed, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
  hipEvent_t start = nullptr, stop = nullptr;
  CHECK_OK(hipEventCreate(&start));
  CHECK_OK(hipEventCreate(&stop));
  CHECK_OK(hipExtModuleLaunchKernel(function_of(module), 8, 1, 1, 4, 1, 1, 0, nullptr, nullptr, extra, start, stop));
  check_each(out.read(), [](int i) { return i < 8 ? 100 + 3 * i : 0; });
  float elapsed = -1;
  CHECK_OK(hipEventElapsedTime(&elapsed, start, stop));
  CHECK(elapsed >= 0);

  CHECK_STATUS(hipModuleLoad(&module, path), hipErrorFileNotFound);
}

DEVICE_CASE(Modules, WrongNamesImagesAndStaleHandlesAreErrors) {
  std::vector<char> image = own_image();
  image.resize(image.size() + 4);
  hipModule_t module = nullptr;
  CHECK_STATUS(hipModuleLoadData(&module, "no image"), hipErrorInvalidImage);
  CHECK_OK(hipModuleLoadFatBinary(&module, image.data()));
  hipFunction_t function = function_of(module);
  CHECK(function == function_of(module));
  CHECK_STATUS(hipModuleGetFunction(&function, module, "module_base"), hipErrorNotFound);
  CHECK_STATUS(hipModuleGetGlobal(nullptr, nullptr, module, "module_base"), hipErrorInvalidValue);
  size_t size = 0;
  CHECK_STATUS(hipModuleGetGlobal(nullptr, &size, module, "absent"), hipErrorNotFound);
  CHECK_OK(hipModuleUnload(module));
  CHECK_STATUS(hipModuleUnload(module), hipErrorNotFound);
  CHECK_STATUS(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr), hipErrorInvalidHandle);
}

DEVICE_CASE(Modules, RegisteredKernelHasAFunctionHandle) {
  hipFunction_t function = nullptr;
  CHECK_OK(hipGetFuncBySymbol(&function, reinterpret_cast<const void*>(module_fill)));
  check_fill(function, 100);
}

DEVICE_CASE(Kernels, AttributesAndOccupancyFollowTheSharedMemory) {
  const void* kernel = reinterpret_cast<const void*>(module_tile);
  hipDeviceProp_t device;
  CHECK_OK(hipGetDeviceProperties(&device, 0));
  hipFuncAttributes attributes;
  CHECK_OK(hipFuncGetAttributes(&attributes, kernel));
  CHECK_EQ(attributes.sharedSizeBytes, 8192);
  CHECK_EQ(attributes.maxDynamicSharedSizeBytes, static_cast<int>(device.sharedMemPerBlock - 8192));

  int blocks = 0, grid = 0, block = 0;
  CHECK_OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 64, device.sharedMemPerBlock - 8192));
  CHECK_EQ(blocks, 1);
  CHECK_OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 64, device.sharedMemPerBlock));
  CHECK_EQ(blocks, 0);
  CHECK_OK(hipOccupancyMaxPotentialBlockSize(&grid, &block, kernel, 0, 64));
  CHECK_OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, block, 0));
  CHECK(block > 0 && block <= 64 && grid == blocks * device.multiProcessorCount);

  module_tile<<<1, 64, device.sharedMemPerBlock>>>(nullptr);
  CHECK_STATUS(hipGetLastError(), hipErrorInvalidValue);
  module_tile<<<1, device.maxThreadsPerBlock + 1>>>(nullptr);
  CHECK_STATUS(hipGetLastError(), hipErrorInvalidConfiguration);
  module_tile<<<0, 64>>>(nullptr);
  CHECK_STATUS(hipGetLastError(), hipErrorInvalidConfiguration);
}

DEVICE_CASE(Modules, LibraryKeepsItsOwnImageAndItsKernelsLaunchLikeAnyOther) {
  std::vector<char> image = own_image();
  hipLibrary_t library = nullptr, owner = nullptr;
  CHECK_OK(hipLibraryLoadData(&library, image.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  std::fill(image.begin(), image.end(), 0);
  hipKernel_t sum = nullptr;
  CHECK_STATUS(hipLibraryGetKernel(&sum, library, "module_absent"), hipErrorNotFound);
  CHECK_STATUS(hipGetLastError(), hipErrorNotFound);
  CHECK_OK(hipLibraryGetKernel(&sum, library, "module_sum"));
  CHECK_OK(hipKernelGetLibrary(&owner, sum));
  CHECK(owner == library);

  unsigned count = 0;
  CHECK_OK(hipLibraryGetKernelCount(&count, library));
  std::vector<hipKernel_t> kernels(count);
  CHECK_OK(hipLibraryEnumerateKernels(kernels.data(), count, library));
  std::string names;
  for (const hipKernel_t kernel : kernels) {
    const char* name = nullptr;
    CHECK_OK(hipKernelGetName(&name, kernel));
    names += name + std::string(kernel == sum ? "! " : " ");
  }
  CHECK_EQ(names, "module_fill module_sum! module_tile ");

  for (const int second : {2, 3}) {
    {
      const Buffer<int> out(1);
      int* pointer = out;
      int first = 40, other = second;
      void* arguments[] = {&pointer, &first, &other};
      CHECK_OK(hipModuleLaunchKernel(reinterpret_cast<hipFunction_t>(sum), 1, 1, 1, 1, 1, 1, 0, nullptr, arguments,
                                     nullptr));
      CHECK_EQ(out.read()[0], 40 + second);
    }
    CHECK_OK(hipDeviceReset());  // which a library outlasts
  }
  CHECK_OK(hipLibraryUnload(library));
  CHECK_STATUS(hipLaunchKernel(sum, 1, 1, nullptr, 0, nullptr), hipErrorInvalidHandle);
}

}  // namespace hfb::device_test
