// A program for amdgcnspirv. It prints how many images were compiled, and whether comgr is in the process.
#include <link.h>

#include "prelude.h"

#ifndef WORDS
#define WORDS 64
#endif

__device__ int offset = 1000;
__constant__ int scale = 1;
__managed__ int launches = 40;

extern "C" __global__ void mirror(int* values) {
  __shared__ volatile int staged[WORDS];
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  staged[threadIdx.x] = index * scale + offset;
  __builtin_amdgcn_s_barrier();
  values[index] = staged[blockDim.x - 1 - threadIdx.x];
  if (index == 0) ++launches;
}

static void report() {
  const auto is_comgr = [](dl_phdr_info* module, size_t, void*) { return strstr(module->dlpi_name, "comgr") ? 1 : 0; };
  printf("built %d, comgr %d\n", static_cast<int>(counters().modules_built), dl_iterate_phdr(is_comgr, nullptr));
}

static void expect_mirrored(const DeviceArray<int>& values, int factor) {
  int found[128];
  OK(hipMemcpy(found, values.data, sizeof found, hipMemcpyDeviceToHost));
  for (int index = 0; index < 128; ++index) CHECK(found[index] == (index ^ 63) * factor + 1000);
}

static void launch() {
  int count = 0;
  OK(hipGetDeviceCount(&count));
  for (int device = 0; device < count; ++device) {
    OK(hipSetDevice(device));
    const DeviceArray<int> values(128);
    const int factor = 3 + device;
    OK(hipMemcpyToSymbol(static_cast<const void*>(&scale), &factor, sizeof factor));
    mirror<<<2, 64>>>(values.data);
    expect_mirrored(values, factor);
    CHECK(read_symbol(offset) == 1000 && launches == 41 + device);
  }
  report();
}

static void refused() {
  const DeviceArray<int> values(128);
  for (int attempt = 0; attempt < 2; ++attempt) {
    mirror<<<2, 64>>>(values.data);
    CHECK(hipGetLastError() == hipErrorNoBinaryForGpu);
  }
  printf("%s\n", hfb_last_error());
  CHECK(values[5] == 0);
}

static void load(const char* path) {
  static char image[1 << 20];
  FILE* file = fopen(path, "rb");
  CHECK(file && fread(image, 1, sizeof image, file) > 0 && fclose(file) == 0);
  hipModule_t module = nullptr;
  OK(hipModuleLoadData(&module, image));
  memset(image, 0, sizeof image);

  hipFunction_t function = nullptr;
  int* count = nullptr;
  OK(hipModuleGetFunction(&function, module, "mirror"));
  OK(hipModuleGetGlobal(reinterpret_cast<void**>(&count), nullptr, module, "launches"));
  DeviceArray<int> values(128);
  void* arguments[] = {&values.data};
  OK(hipModuleLaunchKernel(function, 2, 1, 1, 64, 1, 1, 0, nullptr, arguments, nullptr));
  expect_mirrored(values, 1);
  CHECK(*count == 41);
  OK(hipModuleUnload(module));
  report();
}

int main(int argc, char** argv) {
  SCENARIO(launch);
  SCENARIO(refused);
  CHECK(argc == 2);
  load(argv[1]);
}
