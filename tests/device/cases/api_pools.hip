// Stream-ordered memory pools.
#include "tests/device/streams.h"

namespace hfb::device_test {
namespace {

constexpr size_t kBlock = 1 << 20;

hipMemPool_t default_pool() {
  hipMemPool_t pool = nullptr;
  CHECK_OK(hipDeviceGetDefaultMemPool(&pool, 0));
  return pool;
}

uint64_t attribute_of(hipMemPool_t pool, hipMemPoolAttr attribute) {
  uint64_t value = 0;
  CHECK_OK(hipMemPoolGetAttribute(pool, attribute, &value));
  return value;
}

void set_threshold(hipMemPool_t pool, uint64_t size) {
  CHECK_OK(hipMemPoolSetAttribute(pool, hipMemPoolAttrReleaseThreshold, &size));
}

int* allocate(hipStream_t stream, size_t size = kBlock) {
  int* memory = nullptr;
  CHECK_OK(hipMallocAsync(&memory, size, stream));
  return memory;
}

}  // namespace

DEVICE_CASE(Pools, StreamThatRunsBehindReusesOneBlockAndNoOtherStreamGetsIt) {
  pinned_zero();
  const Buffer<int> results(20);
  const hipStream_t behind = make_stream(hipStreamNonBlocking), other = make_stream(hipStreamNonBlocking);
  hold(behind);
  int* scratch = nullptr;
  for (int round = 0; round < 20; ++round) {
    scratch = allocate(behind);
    CHECK_OK(hipMemsetD32Async(scratch, round, 1, behind));
    append_digit<<<1, 1, 0, behind>>>(scratch, 7);
    CHECK_OK(hipMemcpyAsync(results + round, scratch, sizeof(int), hipMemcpyDeviceToDevice, behind));
    CHECK_OK(hipFreeAsync(scratch, behind));
  }
  CHECK_EQ(attribute_of(default_pool(), hipMemPoolAttrReservedMemHigh), kBlock);
  CHECK_EQ(attribute_of(default_pool(), hipMemPoolAttrUsedMemCurrent), 0);
  int* others = allocate(other);
  CHECK(others != scratch);
  CHECK_OK(hipFreeAsync(others, other));
  released = true;
  CHECK_OK(hipDeviceSynchronize());
  check_each(results.read(), [](int round) { return round * 10 + 7; });
  CHECK_EQ(attribute_of(default_pool(), hipMemPoolAttrReservedMemCurrent), 0);
}

DEVICE_CASE(Pools, ThresholdKeepsIdleBlocksForAnyStreamUntilTheyAreTrimmed) {
  const hipMemPool_t pool = default_pool();
  set_threshold(pool, 2 * kBlock);
  const hipStream_t first = make_stream(), second = make_stream();
  for (int* block : {allocate(first), allocate(first), allocate(first)}) CHECK_OK(hipFreeAsync(block, first));
  CHECK_OK(hipDeviceSynchronize());
  CHECK_EQ(attribute_of(pool, hipMemPoolAttrReservedMemCurrent), 2 * kBlock);
  CHECK_EQ(attribute_of(pool, hipMemPoolAttrUsedMemHigh), 3 * kBlock);

  int* again = allocate(second, kBlock - 100);
  CHECK_EQ(attribute_of(pool, hipMemPoolAttrReservedMemCurrent), 2 * kBlock);
  CHECK_STATUS(hipMemsetAsync(again, 0, kBlock, second), hipErrorInvalidValue);
  CHECK_OK(hipMemPoolTrimTo(pool, 0));
  CHECK_EQ(attribute_of(pool, hipMemPoolAttrReservedMemCurrent), kBlock);
  CHECK_OK(hipFree(again));
  set_threshold(pool, 0);
  CHECK_EQ(attribute_of(pool, hipMemPoolAttrReservedMemCurrent), 0);
}

DEVICE_CASE(Pools, WithoutOpportunisticReuseEachStreamKeepsItsOwnBlock) {
  const hipMemPool_t pool = default_pool();
  set_threshold(pool, UINT64_MAX);
  int off = 0;
  CHECK_OK(hipMemPoolSetAttribute(pool, hipMemPoolReuseAllowOpportunistic, &off));
  const hipStream_t streams[] = {make_stream(), make_stream()};
  for (int round = 0; round < 10; ++round) {
    const hipStream_t stream = streams[round % 2];
    CHECK_OK(hipFreeAsync(allocate(stream), stream));
    CHECK_OK(hipStreamSynchronize(stream));
  }
  CHECK_EQ(attribute_of(pool, hipMemPoolAttrReservedMemHigh), 2 * kBlock);
}

DEVICE_CASE(Pools, OwnPoolKeepsItsLimitAndItsMemoryOutlivesIt) {
  hipMemPoolProps properties{};
  properties.allocType = hipMemAllocationTypePinned;
  properties.location = {hipMemLocationTypeDevice, 0};
  properties.maxSize = kBlock;
  hipMemPool_t pool = nullptr, current = nullptr;
  CHECK_OK(hipMemPoolCreate(&pool, &properties));
  set_threshold(pool, UINT64_MAX);
  int* memory = nullptr;
  CHECK_OK(hipMallocFromPoolAsync(&memory, kBlock / 2, pool, nullptr));
  CHECK_OK(hipFreeAsync(memory, nullptr));
  CHECK_OK(hipDeviceSetMemPool(0, pool));
  memory = allocate(nullptr);  // for which the smaller block must go
  void* more = nullptr;
  CHECK_STATUS(hipMallocAsync(&more, 1, nullptr), hipErrorOutOfMemory);

  CHECK_OK(hipMemPoolDestroy(pool));
  CHECK_OK(hipDeviceGetMemPool(&current, 0));
  CHECK(current == default_pool());
  CHECK_OK(hipMemsetD32(memory, 4, 1));
  append_digit<<<1, 1>>>(memory, 2);
  int value = 0;
  CHECK_OK(hipMemcpy(&value, memory, sizeof value, hipMemcpyDeviceToHost));
  CHECK_EQ(value, 42);
  CHECK_OK(hipFreeAsync(memory, nullptr));
}

}  // namespace hfb::device_test
