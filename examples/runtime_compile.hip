// Compiles a kernel template while the program runs, with hipRTC, for whatever device there is.
//
//   hip-fatbin cc runtime_compile.hip -lhiprtc -o runtime_compile
#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>

#include <string>
#include <vector>

#include "check.h"

constexpr const char* kSource = R"(
  #include "formula.h"
  template <class T>
  __global__ void tabulate(int count, T* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) out[i] = formula(T(i));
  })";

void check_rtc(hiprtcResult result) {
  if (result == HIPRTC_SUCCESS) return;
  std::fprintf(stderr, "%s\n", hiprtcGetErrorString(result));
  std::exit(EXIT_FAILURE);
}

int main() {
  const char* header = "template <class T> __device__ T formula(T x) { return SLOPE * x + 1; }";
  const char* header_name = "formula.h";
  hiprtcProgram program;
  check_rtc(hiprtcCreateProgram(&program, kSource, "tabulate.hip", 1, &header, &header_name));
  check_rtc(hiprtcAddNameExpression(program, "tabulate<float>"));

  const char* option = "-DSLOPE=3";
  const hiprtcResult compiled = hiprtcCompileProgram(program, 1, &option);
  size_t size;
  check_rtc(hiprtcGetProgramLogSize(program, &size));
  std::string log(size, '\0');
  check_rtc(hiprtcGetProgramLog(program, log.data()));
  std::fputs(log.c_str(), stderr);
  check_rtc(compiled);

  check_rtc(hiprtcGetCodeSize(program, &size));
  std::vector<char> code(size);
  check_rtc(hiprtcGetCode(program, code.data()));
  const char* name;
  check_rtc(hiprtcGetLoweredName(program, "tabulate<float>", &name));
  hipModule_t module;
  hipFunction_t kernel;
  CHECK(hipModuleLoadData(&module, code.data()));
  CHECK(hipModuleGetFunction(&kernel, module, name));
  check_rtc(hiprtcDestroyProgram(&program));

  int count = 1000;
  constexpr int kBlockSize = 64;
  float* device_values;
  CHECK(hipMalloc(&device_values, count * sizeof(float)));
  void* arguments[] = {&count, &device_values};
  const int blocks = (count + kBlockSize - 1) / kBlockSize;
  CHECK(hipModuleLaunchKernel(kernel, blocks, 1, 1, kBlockSize, 1, 1, 0, nullptr, arguments, nullptr));
  std::vector<float> values(count);
  CHECK(hipMemcpy(values.data(), device_values, count * sizeof(float), hipMemcpyDeviceToHost));
  CHECK(hipFree(device_values));
  CHECK(hipModuleUnload(module));

  bool correct = true;
  for (int i = 0; i < count; ++i) correct = correct && values[i] == 3 * i + 1;
  hipDeviceProp_t device;
  CHECK(hipGetDeviceProperties(&device, 0));
  printf("a kernel compiled at run time for %s: %s\n", device.gcnArchName, correct ? "correct" : "WRONG");
  return !correct;
}
