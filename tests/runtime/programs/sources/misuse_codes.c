/* misuse_codes BUNDLE
 * Prints the codes for mistakes that HIP's releases answer differently. */
#include <hip/hip_runtime_api.h>
#include <stdio.h>

int main(int count, char** arguments) {
  hipModule_t module;
  hipFunction_t kernel;
  hipStream_t stream;
  hipEvent_t event;
  if (count != 2 || hipModuleLoad(&module, arguments[1]) || hipModuleGetFunction(&kernel, module, "square")) return 1;
  if (hipEventCreate(&event) || hipStreamCreate(&stream) || hipStreamDestroy(stream)) return 2;
  int version = 0;
  if (hipFuncGetAttribute(&version, HIP_FUNC_ATTRIBUTE_BINARY_VERSION, kernel)) return 3;

  void* memory = NULL;
  void* values[] = {&memory, &memory};
  printf("no blocks %d, ", hipModuleLaunchKernel(kernel, 0, 1, 1, 1, 1, 1, 0, NULL, values, NULL));
  printf("large block %d, ", hipModuleLaunchKernel(kernel, 1, 1, 1, 2048, 1, 1, 0, NULL, values, NULL));
  printf("large grid %d, ", hipModuleLaunchKernel(kernel, 1 << 22, 1, 1, 1024, 1, 1, 0, NULL, values, NULL));
  printf("destroyed stream %d ", hipStreamQuery(stream));
  printf("%d, ", hipStreamWaitEvent(stream, event, 0));
  printf("version %d\n", version);
  return 0;
}
