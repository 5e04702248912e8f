// Launches one kernel that needs several of the passes, and says what happened.
//
//   probe          from the program's own fat binary
//   probe FILE     from an image in a file
//   probe --leave  returns from main right after the launch
//   probe --load   only loads its own native images, through the C API
#include <hip/hip_runtime.h>
#include <hip_fatbin.h>

#include <cstdio>
#include <cstring>

__device__ int bias = 2;

extern "C" __global__ void mirror(int* out, bool add_bias) {
  extern __shared__ int row[];
  row[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = row[blockDim.x - 1 - threadIdx.x] + (add_bias ? bias : 0);
}

#define CHECK(call) \
  if ((call) != 0) return std::fprintf(stderr, "%s\n", hfb_last_error()), 1

static int load_native_images(const char* program) {
  hfb_file* file = nullptr;
  CHECK(hfb_open_file(program, &file));
  for (size_t index = 0; index < hfb_image_count(file); ++index) {
    hfb_image image{sizeof image};
    hfb_loaded_image loaded{sizeof loaded};
    CHECK(hfb_get_image(file, index, &image));
    if (std::strcmp(image.target, "spirv") == 0) continue;
    const bool failed = hfb_load_image(file, index, nullptr, &loaded) != HFB_OK;
    std::printf("%s: %s\n", image.target, failed ? hfb_last_error() : "loaded");
  }
  return 0;
}

int main(int argc, char** argv) {
  if (argc > 1 && std::strcmp(argv[1], "--load") == 0) return load_native_images(argv[0]);
  constexpr int kThreads = 41;
  int* out = nullptr;
  bool add_bias = true;
  CHECK(hipMalloc(&out, kThreads * sizeof(int)));
  hfb_loaded_image image{sizeof image, "", "file"};
  if (argc == 1 || std::strcmp(argv[1], "--leave") == 0) {
    mirror<<<1, kThreads, kThreads * sizeof(int)>>>(out, add_bias);
    CHECK(hipGetLastError());
    if (argc > 1) return 0;
    CHECK(hfb_get_kernel_image(reinterpret_cast<const void*>(mirror), 0, &image));
  } else {
    hipModule_t module;
    hipFunction_t function;
    void* arguments[] = {&out, &add_bias};
    CHECK(hipModuleLoad(&module, argv[1]));
    CHECK(hipModuleGetFunction(&function, module, "mirror"));
    CHECK(
        hipModuleLaunchKernel(function, 1, 1, 1, kThreads, 1, 1, kThreads * sizeof(int), nullptr, arguments, nullptr));
  }
  int first = 0;
  hfb_counters counters{sizeof counters};
  CHECK(hipMemcpy(&first, out, sizeof first, hipMemcpyDeviceToHost));
  CHECK(hfb_get_counters(&counters));
  std::printf("image %s, built %d, result %d\n", image.target, static_cast<int>(counters.modules_built), first);
}
