// Features that only some devices have. Each works if the device's attributes say so, and is refused otherwise.
#include "tests/device/streams.h"

namespace hfb::device_test {
namespace {

int attribute(hipDeviceAttribute_t which) {
  int value = 0;
  CHECK_OK(hipDeviceGetAttribute(&value, which, 0));
  return value;
}

__global__ void number_all(int* out) { out[global_index()] = global_index(); }

// No block ends before all have started.
__global__ void meet(int* arrived, int* seen) {
  if (threadIdx.x != 0) return;
  atomicAdd(arrived, 1);
  while (atomicAdd(arrived, 0) < static_cast<int>(gridDim.x)) {
#ifdef __AMDGCN__
    __builtin_amdgcn_s_sleep(1);
#endif
  }
  seen[blockIdx.x] = atomicAdd(arrived, 0);
}

}  // namespace

DEVICE_CASE(Optional, CooperativeGridIsAllResidentAndKeepsItsPlaceInTheStream) {
  // Shared memory keeps the largest grid to one block on each compute unit.
  const unsigned shared = static_cast<unsigned>(attribute(hipDeviceAttributeMaxSharedMemoryPerBlock)) / 2 + 1;
  int on_each = 0;
  CHECK_OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&on_each, meet, 256, shared));
  const int blocks = on_each * attribute(hipDeviceAttributeMultiprocessorCount);
  const Buffer<int> arrived(1), seen(blocks);
  int *first = arrived, *second = seen;
  void* arguments[] = {&first, &second};
  const hipStream_t stream = make_stream();
  const auto launch = [&](int count) {
    return hipLaunchCooperativeKernel(meet, count, 256, arguments, shared, stream);
  };
  if (!attribute(hipDeviceAttributeCooperativeLaunch)) return CHECK_STATUS(launch(1), hipErrorNotSupported);

  CHECK_STATUS(launch(blocks + 1), hipErrorCooperativeLaunchTooLarge);
  CHECK_STATUS(hipGetLastError(), hipErrorCooperativeLaunchTooLarge);
  CHECK_OK(hipMemsetD32(arrived, -1, 1));
  hold(stream);
  CHECK_OK(hipMemsetAsync(arrived, 0, sizeof(int), stream));
  CHECK_OK(launch(blocks));
  append_digit<<<1, 1, 0, stream>>>(arrived, 7);
  release_later();
  check_each(seen.read(), [&](int) { return blocks; });
  CHECK_EQ(arrived.read()[0], blocks * 10 + 7);

  hipGraph_t graph = nullptr;
  hipGraphExec_t exec = nullptr;
  CHECK_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  CHECK_OK(hipMemsetAsync(arrived, 0, sizeof(int), stream));
  CHECK_OK(launch(blocks - 1));
  CHECK_OK(hipStreamEndCapture(stream, &graph));
  CHECK_OK(hipGraphInstantiateWithFlags(&exec, graph, 0));
  CHECK_OK(hipGraphLaunch(exec, stream));
  check_each(seen.read(), [&](int block) { return block < blocks - 1 ? blocks - 1 : blocks; });
}

DEVICE_CASE(Optional, VirtualMemoryJoinsBlocksAndShowsOneBlockTwice) {
  const hipMemAllocationProp properties{hipMemAllocationTypePinned, {}, {hipMemLocationTypeDevice, 0}, nullptr, {}};
  size_t page = 0;
  const hipError_t asked = hipMemGetAllocationGranularity(&page, &properties, hipMemAllocationGranularityMinimum);
  if (!attribute(hipDeviceAttributeVirtualMemoryManagementSupported)) return CHECK_STATUS(asked, hipErrorNotSupported);
  CHECK_OK(asked);
  const int ints = static_cast<int>(page / sizeof(int));
  int* range = nullptr;
  CHECK_OK(hipMemAddressReserve(reinterpret_cast<void**>(&range), 3 * page, 1 << 21, nullptr, 0));
  CHECK_EQ(reinterpret_cast<uintptr_t>(range) % (1 << 21), 0);
  hipMemGenericAllocationHandle_t blocks[2] = {}, again = nullptr;
  for (int index = 0; index < 2; ++index) {
    CHECK_OK(hipMemCreate(&blocks[index], page, &properties, 0));
    CHECK_OK(hipMemMap(range + index * ints, page, 0, blocks[index], 0));
    CHECK_OK(hipMemRelease(blocks[index]));
  }
  std::vector<int> values(3 * ints);
  const auto read = [&](int pages) { return hipMemcpy(values.data(), range, pages * page, hipMemcpyDeviceToHost); };
  CHECK_STATUS(read(2), hipErrorInvalidValue);  // no device has access yet
  const hipMemAccessDesc access{properties.location, hipMemAccessFlagsProtReadWrite};
  CHECK_OK(hipMemSetAccess(range, 2 * page, &access, 1));
  number_all<<<2 * ints / 256, 256>>>(range);
  CHECK_STATUS(read(3), hipErrorInvalidValue);  // the last page is only reserved

  CHECK_OK(hipMemRetainAllocationHandle(&again, range + 5));
  CHECK(again == blocks[0]);
  CHECK_STATUS(hipMemMap(range + ints, page, 0, again, 0), hipErrorInvalidValue);
  CHECK_OK(hipMemMap(range + 2 * ints, page, 0, again, 0));
  CHECK_OK(hipMemSetAccess(range + 2 * ints, page, &access, 1));
  CHECK_OK(read(3));
  check_each(values, [&](int i) { return i % (2 * ints); });

  // A graph that has been launched must notice that its memory is closed to it.
  const hipStream_t stream = make_stream();
  hipGraph_t graph = nullptr;
  hipGraphExec_t exec = nullptr;
  CHECK_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  CHECK_OK(hipMemsetAsync(range, 0, page, stream));
  CHECK_OK(hipStreamEndCapture(stream, &graph));
  CHECK_OK(hipGraphInstantiateWithFlags(&exec, graph, 0));
  CHECK_OK(hipGraphLaunch(exec, stream));
  CHECK_OK(hipStreamSynchronize(stream));
  const hipMemAccessDesc reading{properties.location, hipMemAccessFlagsProtRead};
  CHECK_OK(hipMemSetAccess(range, page, &reading, 1));
  CHECK_STATUS(hipGraphLaunch(exec, stream), hipErrorInvalidValue);
  CHECK_OK(read(3));
  check_each(values, [&](int i) { return i / ints == 1 ? i : 0; });

  CHECK_STATUS(hipFree(range), hipErrorInvalidValue);
  CHECK_STATUS(hipMemAddressFree(range, 3 * page), hipErrorInvalidValue);
  CHECK_OK(hipMemUnmap(range, 3 * page));
  CHECK_OK(hipMemRelease(again));
  CHECK_STATUS(hipMemRelease(again), hipErrorInvalidValue);
  CHECK_OK(hipMemAddressFree(range, 3 * page));
}

DEVICE_CASE(Optional, MaskedStreamRunsKernelsAndTellsItsMask) {
  hipDeviceProp_t device{};
  CHECK_OK(hipGetDeviceProperties(&device, 0));
  const uint32_t mask = 0b10;
  hipStream_t stream = nullptr;
  const hipError_t made = hipExtStreamCreateWithCUMask(&stream, 1, &mask);
  if (device.major == 0 && device.multiProcessorCount > 1) return CHECK_STATUS(made, hipErrorNotSupported);
  CHECK_OK(made);
  const Buffer<int> out(kThreads);
  number_all<<<kBlocks, kBlockSize, 0, stream>>>(out);
  check_each(out.read(), ramp);
  std::vector<uint32_t> words((device.multiProcessorCount + 31) / 32, 1);
  CHECK_OK(hipExtStreamGetCUMask(stream, static_cast<uint32_t>(words.size()), words.data()));
  check_each(words, [&](int i) { return device.multiProcessorCount == 1 ? 1 : i == 0 ? mask : 0; });
}

DEVICE_CASE(Optional, RangeTellsItsAdviceAndAPointerItsPool) {
  hipMemPool_t pool = nullptr, told = nullptr;
  char *pooled = nullptr, *managed = nullptr;
  CHECK_OK(hipDeviceGetDefaultMemPool(&pool, 0));
  CHECK_OK(hipMallocAsync(&pooled, 64, nullptr));
  CHECK_OK(hipPointerGetAttribute(&told, HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, pooled + 3));
  CHECK(told == pool);

  constexpr size_t kHalf = 1 << 16;
  CHECK_OK(hipMallocManaged(&managed, 2 * kHalf));
  CHECK_OK(hipMemAdvise(managed, kHalf, hipMemAdviseSetPreferredLocation, 0));
  int place = 9;
  const auto ask = [&](size_t size) {
    return hipMemRangeGetAttribute(&place, sizeof place, hipMemRangeAttributePreferredLocation, managed, size);
  };
  if (ask(kHalf) == hipErrorNotSupported) return CHECK_EQ(place, 9);
  CHECK_EQ(place, 0);
  CHECK_OK(ask(2 * kHalf));
  CHECK_EQ(place, hipInvalidDeviceId);
}

}  // namespace hfb::device_test
