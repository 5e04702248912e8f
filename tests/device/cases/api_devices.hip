// The device and context calls, and the last error.
#include <cstring>
#include <thread>

#include "tests/device/harness.h"

namespace hfb::device_test {

__device__ int survivor = 1;
__global__ void double_survivor() { survivor *= 2; }

static int attribute(hipDeviceAttribute_t which) {
  int value = -1;
  CHECK_OK(hipDeviceGetAttribute(&value, which, 0));
  return value;
}

DEVICE_CASE(Devices, PropertiesAttributesAndKernelsAgree) {
  hipDeviceProp_t device;
  CHECK_OK(hipGetDeviceProperties(&device, 0));
  CHECK_EQ(on_device<int>([](int) { return static_cast<int>(warpSize); })[0], device.warpSize);
  CHECK_EQ(attribute(hipDeviceAttributeWarpSize), device.warpSize);
  CHECK_EQ(attribute(hipDeviceAttributeMaxThreadsPerBlock), device.maxThreadsPerBlock);
  CHECK_EQ(attribute(hipDeviceAttributeMultiprocessorCount), device.multiProcessorCount);
  CHECK(device.multiProcessorCount > 0 && device.totalGlobalMem > 0 && device.maxGridSize[0] >= 65535);

  char name[5];
  CHECK_OK(hipDeviceGetName(name, sizeof name, 0));
  CHECK_EQ(std::string(name), std::string(device.name).substr(0, 4));
  char bus_id[32];
  int found = -1;
  CHECK_OK(hipDeviceGetPCIBusId(bus_id, sizeof bus_id, 0));
  CHECK_OK(hipDeviceGetByPCIBusId(&found, bus_id));
  CHECK_EQ(found, 0);

  int count = 0;
  CHECK_OK(hipGetDeviceCount(&count));
  CHECK_STATUS(hipSetDevice(count), hipErrorInvalidDevice);
  CHECK_STATUS(hipGetDeviceProperties(&device, -1), hipErrorInvalidDevice);
  CHECK_STATUS(hipDeviceGetAttribute(&found, static_cast<hipDeviceAttribute_t>(5000), 0), hipErrorInvalidValue);
}

DEVICE_CASE(Devices, ResetDestroysWhatWasMadeAndStartsVariablesAfresh) {
  void* memory = nullptr;
  hipStream_t stream = nullptr;
  CHECK_OK(hipMalloc(&memory, 64));
  CHECK_OK(hipStreamCreate(&stream));
  CHECK_OK(hipDeviceSetLimit(hipLimitStackSize, 2048));
  size_t stack = 0;
  CHECK_OK(hipDeviceGetLimit(&stack, hipLimitStackSize));
  CHECK_EQ(stack, 2048);
  double_survivor<<<1, 1, 0, stream>>>();
  double_survivor<<<1, 1, 0, stream>>>();

  CHECK_OK(hipDeviceReset());
  double_survivor<<<1, 1>>>();
  int value = 0;
  CHECK_OK(hipMemcpyFromSymbol(&value, survivor, sizeof value));
  CHECK_EQ(value, 2);
  CHECK_OK(hipDeviceGetLimit(&stack, hipLimitStackSize));
  CHECK_EQ(stack, 1024);
  CHECK_STATUS(hipFree(memory), hipErrorInvalidValue);
  CHECK_STATUS(hipStreamSynchronize(stream), hipErrorContextIsDestroyed);
  CHECK_STATUS(hipDeviceGetLimit(&stack, hipLimitPrintfFifoSize), hipErrorUnsupportedLimit);
}

DEVICE_CASE(Devices, PrimaryContextIsTheCurrentOne) {
  unsigned flags = 1;
  int active = 1;
  CHECK_OK(hipDevicePrimaryCtxGetState(0, &flags, &active));
  CHECK_EQ(flags, 0);
  CHECK_OK(hipDevicePrimaryCtxSetFlags(0, hipDeviceScheduleYield));
  hipCtx_t primary = nullptr, current = nullptr;
  CHECK_OK(hipDevicePrimaryCtxRetain(&primary, 0));
  const Buffer<int> makes_it_active(1);
  CHECK_OK(hipDevicePrimaryCtxGetState(0, &flags, &active));
  CHECK(flags == hipDeviceScheduleYield && active);
  CHECK_OK(hipCtxPushCurrent(primary));
  CHECK_OK(hipCtxPopCurrent(&current));
  CHECK(current == primary);
  CHECK_STATUS(hipCtxPopCurrent(&current), hipErrorInvalidContext);
  CHECK_STATUS(hipCtxSetCurrent(reinterpret_cast<hipCtx_t>(&flags)), hipErrorInvalidContext);
  CHECK_OK(hipDevicePrimaryCtxRelease(0));
}

DEVICE_CASE(Errors, LastErrorBelongsToItsThreadAndStaysUntilRead) {
  CHECK_STATUS(hipSetDevice(-1), hipErrorInvalidDevice);
  std::thread([] { CHECK_OK(hipGetLastError()); }).join();
  CHECK_OK(hipDeviceSynchronize());
  CHECK_STATUS(hipPeekAtLastError(), hipErrorInvalidDevice);
  CHECK_STATUS(hipGetLastError(), hipErrorInvalidDevice);
  CHECK_OK(hipGetLastError());
  CHECK_EQ(std::string(hipGetErrorName(hipErrorNoBinaryForGpu)), "hipErrorNoBinaryForGpu");
  CHECK_EQ(std::string(hipGetErrorString(hipErrorOutOfMemory)), "out of memory");
}

}  // namespace hfb::device_test
