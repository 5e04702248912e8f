// Memory that is asked for by its coherence, and advice about managed memory.
#include "tests/device/harness.h"

namespace hfb::device_test {

// PCIe carries the first of these atomics, and not the second.
__global__ void count_and_find_last(int* results, bool finds_last) {
  atomicAdd(&results[0], 1);
  if (finds_last) atomicMax(&results[1], global_index());
}

namespace {

constexpr size_t kResultBytes = 2 * sizeof(int);

int attribute(hipDeviceAttribute_t which) {
  int value = 0;
  CHECK_OK(hipDeviceGetAttribute(&value, which, 0));
  return value;
}

void check_atomics(int* results, bool has_all_atomics, Place place = {}) {
  std::vector<int> found(2);
  CHECK_OK(hipMemset(results, 0, kResultBytes));
  count_and_find_last<<<kBlocks, kBlockSize>>>(results, has_all_atomics);
  CHECK_OK(hipGetLastError());
  CHECK_OK(hipMemcpy(found.data(), results, kResultBytes, hipMemcpyDefault));
  check_each(found, [&](int i) { return i == 0 ? kThreads : has_all_atomics ? kThreads - 1 : 0; }, place);
}

}  // namespace

DEVICE_CASE(MemoryKinds, FineGrainedDeviceMemoryIsOnTheDeviceOrRefused) {
  for (const unsigned flags : {hipDeviceMallocFinegrained, hipDeviceMallocUncached}) {
    int* memory = nullptr;
    const hipError_t result = hipExtMallocWithFlags(reinterpret_cast<void**>(&memory), kResultBytes, flags);
    CHECK_STATUS(result, attribute(hipDeviceAttributeFineGrainSupport) ? hipSuccess : hipErrorNotSupported);
    if (hipGetLastError() != hipSuccess) continue;
    hipPointerAttribute_t found{};
    CHECK_OK(hipPointerGetAttributes(&found, memory));
    CHECK(!found.isManaged && !found.hostPointer && found.allocationFlags == flags);
    check_atomics(memory, true);
    CHECK_OK(hipFree(memory));
  }
}

DEVICE_CASE(MemoryKinds, PinnedMemoryOfEachCoherenceIsSeenByBothSides) {
  for (const unsigned flags :
       {unsigned{hipHostMallocCoherent}, unsigned{hipHostMallocNonCoherent}, unsigned{hipHostMallocUncached}}) {
    int* memory = nullptr;
    CHECK_OK(hipHostMalloc(&memory, kResultBytes, flags));
    const Buffer<int> source(2, [](int i) { return 7 + i; });
    CHECK_OK(hipMemcpy(memory, source, kResultBytes, hipMemcpyDefault));
    CHECK(memory[0] == 7 && memory[1] == 8);
    if (attribute(hipDeviceAttributeHostNativeAtomicSupported)) check_atomics(memory, false);
    CHECK_OK(hipHostFree(memory));
  }
  void* memory = nullptr;
  CHECK_STATUS(hipHostMalloc(&memory, 1, hipHostMallocCoherent | hipHostMallocNonCoherent), hipErrorInvalidValue);
}

DEVICE_CASE(MemoryKinds, CoarseGrainedManagedMemoryTakesEveryAtomicWhereverItIsMoved) {
  int* memory = nullptr;
  CHECK_OK(hipMallocManaged(&memory, kResultBytes));
  for (const hipMemoryAdvise advice :
       {hipMemAdviseSetCoarseGrain, hipMemAdviseSetReadMostly, hipMemAdviseUnsetReadMostly,
        hipMemAdviseSetPreferredLocation, hipMemAdviseUnsetPreferredLocation, hipMemAdviseSetAccessedBy,
        hipMemAdviseUnsetAccessedBy}) {
    CHECK_OK(hipMemAdvise(memory, kResultBytes, advice, 0));
  }
  for (const int place : {0, int{hipCpuDeviceId}}) {
    CHECK_OK(hipMemPrefetchAsync(memory, kResultBytes, place));
    check_atomics(memory, true);
    CHECK_EQ(memory[0], kThreads);
  }
  CHECK_STATUS(hipMemAdvise(memory, kResultBytes + 1, hipMemAdviseSetReadMostly, 0), hipErrorInvalidValue);
  CHECK_STATUS(hipMemPrefetchAsync(memory, kResultBytes, 1000), hipErrorInvalidDevice);
  CHECK_OK(hipFree(memory));

  // Success would say that it had become so.
  CHECK_OK(hipHostMalloc(&memory, kResultBytes));
  CHECK_STATUS(hipMemAdvise(memory, kResultBytes, hipMemAdviseSetCoarseGrain, 0), hipErrorInvalidValue);
}

}  // namespace hfb::device_test
