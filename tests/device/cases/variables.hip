// Device, constant and managed variables.
#include "tests/device/harness.h"

namespace hfb::device_test {

__device__ int counter = 5;
static __device__ int hidden;
__constant__ int table[4] = {1, 2, 3, 4};

__global__ void read_variables(int* out) {
  out[threadIdx.x] = table[threadIdx.x % 4] + table[1] + hidden;
  if (threadIdx.x == 0) counter += 10;
}

DEVICE_CASE(Variables, HostAndKernelsSeeEachOthersWrites) {
  const Buffer<int> out(8);
  read_variables<<<1, 8>>>(out);
  check_each(out.read(), [](int i) { return i % 4 + 3; });

  const int tail[] = {20, 30, 40}, seven = 7;
  CHECK_OK(hipMemcpyToSymbol(table, tail, sizeof tail, sizeof(int)));
  CHECK_OK(hipMemcpyToSymbolAsync(HIP_SYMBOL(hidden), &seven, sizeof seven, 0, hipMemcpyHostToDevice));
  read_variables<<<1, 8>>>(out);
  check_each(out.read(), [](int i) { return (i % 4 == 0 ? 1 : i % 4 * 10 + 10) + 27; });

  int value = 0;
  CHECK_OK(hipMemcpyFromSymbol(&value, counter, sizeof value));
  CHECK_EQ(value, 25);
}

__global__ void add_hundred(int* value) { *value += 100; }

DEVICE_CASE(Variables, AddressServesAsAKernelArgument) {
  void* address = nullptr;
  size_t size = 0;
  CHECK_OK(hipGetSymbolAddress(&address, counter));
  CHECK_OK(hipGetSymbolSize(&size, HIP_SYMBOL(table)));
  CHECK_EQ(size, sizeof table);
  add_hundred<<<1, 1>>>(static_cast<int*>(address));
  int value = 0;
  CHECK_OK(hipMemcpyFromSymbolAsync(&value, &counter, sizeof value, 0, hipMemcpyDeviceToHost));
  CHECK_OK(hipDeviceSynchronize());
  CHECK_EQ(value, 105);
}

// For clang 22 the compiler driver refuses this, which has a test of its own.
#if __clang_major__ < 22
__device__ int pair[2] = {3, 4};
__device__ int* second = &pair[1];

DEVICE_CASE(Variables, CanBeInitialisedWithTheAddressOfAnother) {
  check_each(on_device<int>([] __device__(int i) { return *second + i; }), [](int i) { return 4 + i; });
}
#endif

__device__ int megabyte[1 << 18];

DEVICE_CASE(Variables, LargeOneStartsAsZeros) {
  check_each(on_device<int>([] __device__(int i) { return megabyte[i << 10] += i; }), ramp);
}

__managed__ int managed = 3;

__global__ void double_managed() { managed *= 2; }

DEVICE_CASE(Variables, ManagedOneIsUsedDirectlyByBothSides) {
  managed += 4;
  double_managed<<<1, 1>>>();
  CHECK_OK(hipDeviceSynchronize());
  CHECK_EQ(managed, 14);
}

}  // namespace hfb::device_test
