// What the kinds of memory allow on an Intel GPU.
#include <dlfcn.h>

#include <cstdlib>
#include <tuple>

#include "tests/device/harness.h"

namespace hfb::device_test {

__global__ void count_threads(int* count) { atomicAdd(count, 1); }
__global__ void add_one(int* values) { ++values[global_index()]; }
__global__ void measure(const int* begin, const int* end, int* out) { *out = static_cast<int>(end - begin); }

struct Hidden {
  int* values;
};
__global__ void add_one_through(Hidden hidden) { ++hidden.values[global_index()]; }

DEVICE_CASE(Memory, DevicePointersHaveTheTopBitSet) {
  const Buffer<int> values(8, ramp);
  CHECK(reinterpret_cast<uintptr_t>(values.data()) >> 63 == 1);
  CHECK_OK(hipMemsetD32(values + 6, 20, 2));
  CHECK_OK(hipMemcpy2D(values + 1, 8, values + 6, 4, 4, 2, hipMemcpyDeviceToDevice));
  add_one_through<<<1, 8>>>({values});
  void* base = nullptr;
  CHECK_OK(hipMemGetAddressRange(&base, nullptr, values + 7));
  CHECK(base == values.data());
  CHECK(values.read() == std::vector<int>{1, 21, 3, 21, 5, 6, 21, 21});
}

DEVICE_CASE(Memory, ManagedMemoryTakesAtomicsAndHints) {
  int* count = nullptr;
  CHECK_OK(hipMallocManaged(&count, sizeof *count));
  *count = 5;
  CHECK_OK(hipMemAdvise(count, sizeof *count, hipMemAdviseSetPreferredLocation, 0));
  CHECK_OK(hipMemPrefetchAsync(count, sizeof *count, 0));
  count_threads<<<kBlocks, kBlockSize>>>(count);
  CHECK_OK(hipLaunchHostFunc(nullptr, [](void* total) { *static_cast<int*>(total) *= 2; }, count));
  count_threads<<<kBlocks, kBlockSize>>>(count);
  CHECK_OK(hipMemPrefetchAsync(count, sizeof *count, hipCpuDeviceId));
  CHECK_OK(hipMemAdvise(count, sizeof *count, hipMemAdviseUnsetPreferredLocation, 0));
  CHECK_OK(hipDeviceSynchronize());
  CHECK_EQ(*count, 2 * (5 + kThreads) + kThreads);
  CHECK_OK(hipFree(count));
}

DEVICE_CASE(Memory, PointerThatTheGpuCannotUseIsRefused) {
  int on_stack[1] = {};
  int* freed = nullptr;
  const Buffer<int> values(8), out(1);
  CHECK_OK(hipMalloc(&freed, 64 << 20));
  CHECK_OK(hipFree(freed));
  for (int* pointer : {+on_stack, freed}) {
    add_one<<<1, 1>>>(pointer);
    CHECK_STATUS(hipGetLastError(), hipErrorInvalidValue);
  }
  measure<<<1, 1>>>(values, values + 8, out);
  CHECK_EQ(out.read()[0], 8);
}

// Each has part of a page, a whole page, and part of a page. The middle part is shared.
DEVICE_CASE(Memory, RegisteredRangesMayShareAPage) {
  constexpr int kPage = 1024, kStart = kPage / 4, kCount = 2 * kPage + kPage / 4;
  alignas(4096) static int host[5 * kPage];
  int* const first = host + kStart;
  int* const second = first + kCount;
  const Buffer<int> values(kCount, ramp);
  for (int* range : {first, second}) CHECK_OK(hipHostRegister(range, kCount * sizeof(int), hipHostRegisterMapped));
  CHECK_STATUS(hipHostRegister(host, sizeof host, 0), hipErrorHostMemoryAlreadyRegistered);
  std::ignore = hipGetLastError();
  CHECK_OK(hipMemsetD32Async(first, 7, kCount));
  CHECK_OK(hipMemcpyAsync(second, values, values.bytes(), hipMemcpyDeviceToHost));
  CHECK_OK(hipHostUnregister(first));

  void* mapped = nullptr;
  CHECK_OK(hipHostGetDevicePointer(&mapped, second, 0));
  add_one<<<kCount / kBlockSize, kBlockSize>>>(static_cast<int*>(mapped));
  CHECK_OK(hipGetLastError());
  CHECK_OK(hipHostUnregister(second));
  check_each(std::vector<int>(std::begin(host), std::end(host)), [](int i) {
    if (i < kStart || i >= kStart + 2 * kCount) return 0;
    return i < kStart + kCount ? 7 : i - kStart - kCount + 1;
  });
}

// The rest are for the test driver alone.

DEVICE_CASE(Rig, AtomicOnPinnedMemory) {
  int* count = nullptr;
  CHECK_OK(hipHostMalloc(&count, sizeof *count));
  *count = 0;
  count_threads<<<kBlocks, kBlockSize>>>(count);
  CHECK_OK(hipDeviceSynchronize());
  CHECK_EQ(*count, kThreads);
}

DEVICE_CASE(Rig, RegisteredMemoryThatCannotBeMappedSaysSo) {
  static int host[8];
  void* mapped = nullptr;
  CHECK_OK(hipHostRegister(host, sizeof host, hipHostRegisterMapped));
  CHECK_STATUS(hipHostGetDevicePointer(&mapped, host, 0), hipErrorNotSupported);
}

DEVICE_CASE(Rig, CachesAreFlushedOnlyForMemoryThatOthersMayWrite) {
  void* driver = dlopen(std::getenv("ZE_ENABLE_ALT_DRIVERS"), RTLD_NOW);
  const auto flushes = reinterpret_cast<uint64_t (*)()>(dlsym(driver, "ze_cpu_cache_flushes"));
  const Buffer<int> values(1), copy(1);
  const auto flushes_of = [&](auto command) {
    command();  // the first may follow one that flushed
    const uint64_t before = flushes();
    for (int round = 0; round < 100; ++round) command();
    return flushes() - before;
  };
  const auto direct = [&] { add_one<<<1, 1>>>(values); };
  const auto hidden = [&] { add_one_through<<<1, 1>>>({values}); };
  CHECK_EQ(flushes_of(direct), 0);
  CHECK_EQ(flushes_of(hidden), 0);
  CHECK_EQ(flushes_of([&] { CHECK_OK(hipMemcpyAsync(copy, values, sizeof(int), hipMemcpyDeviceToDevice)); }), 0);

  int* pinned = nullptr;
  CHECK_OK(hipHostMalloc(&pinned, sizeof *pinned));
  *pinned = 0;
  CHECK_EQ(flushes_of(direct), 0);
  CHECK_EQ(flushes_of(hidden), 100);
  CHECK_EQ(flushes_of([&] { add_one<<<1, 1>>>(pinned); }), 100);
  CHECK(values.read()[0] == 404 && copy.read()[0] == 202 && *pinned == 101);
}

}  // namespace hfb::device_test
