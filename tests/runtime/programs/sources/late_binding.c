/* late_binding LIBRARY BUNDLE: a launcher that links no HIP, as Triton's. It opens the library by path, and finds every
 * call through hipGetProcAddress, to which it passes the driver's version as it comes. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "hip/hip_runtime_api.h"

static __typeof__(hipGetProcAddress)* look_up;
static int version;

static void* find(const char* name) {
  void* function = NULL;
  hipDriverProcAddressQueryResult result = HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  if (look_up(name, &function, version, 0, &result) != hipSuccess || result != HIP_GET_PROC_ADDRESS_SUCCESS) exit(2);
  return function;
}

/* The name is that of the source, before the headers add R0600 to it. */
#define CALL(name, ...) \
  if (((__typeof__(name)*)find(#name))(__VA_ARGS__) != hipSuccess) return puts(#name " failed")

int main(int argc, char** argv) {
  void* library = argc == 3 ? dlopen(argv[1], RTLD_LAZY | RTLD_LOCAL) : NULL;
  if (!library) return 1;
  ((__typeof__(hipDriverGetVersion)*)dlsym(library, "hipDriverGetVersion"))(&version);
  look_up = dlsym(library, "hipGetProcAddress");
  find("hipModuleLaunchCooperativeKernel"); /* it is bound whether or not it is used */

  hipDeviceProp_t device;
  hipModule_t module = NULL;
  hipFunction_t square = NULL;
  int* values = NULL;
  void* on_device = NULL;
  int count = 8;
  CALL(hipGetDeviceProperties, &device, 0);
  CALL(hipModuleLoad, &module, argv[2]);
  CALL(hipModuleGetFunction, &square, module, "square");
  CALL(hipHostMalloc, (void**)&values, 8 * sizeof *values, 0);
  CALL(hipPointerGetAttribute, (void*)&on_device, HIP_POINTER_ATTRIBUTE_DEVICE_POINTER, values);

  hipLaunchAttribute alone = {.id = hipLaunchAttributeCooperative};
  const HIP_LAUNCH_CONFIG config = {2, 1, 1, 4, 1, 1, 0, NULL, &alone, 1};
  void* arguments[] = {(void*)&on_device, &count};
  CALL(hipDrvLaunchKernelEx, &config, square, arguments, NULL);
  CALL(hipStreamSynchronize, NULL);
  printf("%d.%d on %s: %d\n", version / 10000000, version / 100000 % 100, device.gcnArchName, values[7]);
  return 0;
}
