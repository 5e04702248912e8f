// The calls that allocate, copy and fill.
#include <cstring>
#include <numeric>

#include "tests/device/harness.h"

namespace hfb::device_test {

__global__ void triple(int* values) { values[threadIdx.x] *= 3; }

static hipPointerAttribute_t attributes_of(const void* pointer) {
  hipPointerAttribute_t attributes{};
  CHECK_OK(hipPointerGetAttributes(&attributes, pointer));
  return attributes;
}

DEVICE_CASE(Memory, LargeOddCopiesArriveWholeAndThePageableSourceIsFreeAtOnce) {
  constexpr size_t kSize = 21'000'003;  // more than a backend stages at a time
  const auto pattern = [](int i) { return static_cast<unsigned char>(i % 251); };
  const Buffer<unsigned char> first(kSize + 1), second(kSize);
  std::vector<unsigned char> host(kSize);
  for (size_t i = 0; i < kSize; ++i) host[i] = pattern(static_cast<int>(i));
  const std::vector<unsigned char> expected = host;
  CHECK_OK(hipMemcpyAsync(first + 1, host.data(), kSize, hipMemcpyHostToDevice));
  std::fill(host.begin(), host.end(), 0);
  CHECK_OK(hipMemcpyDtoDAsync(second, first + 1, kSize, nullptr));
  CHECK_OK(hipMemcpy(host.data(), second, kSize, hipMemcpyDefault));
  CHECK(host == expected);
}

DEVICE_CASE(Memory, FillsOfEveryWidthTouchOnlyTheirRange) {
  constexpr int kSize = 300'000;
  const Buffer<unsigned char> bytes(kSize);
  CHECK_OK(hipMemset(bytes + 1, 0x1ab, 200'001));
  CHECK_OK(hipMemsetD16(bytes + 200'002, 0x0201, 3));
  CHECK_OK(hipMemsetD32Async(bytes + 200'012, 0x04030201, 20'001));
  check_each(bytes.read(), [](int i) {
    if (i >= 1 && i < 200'002) return 0xab;
    if (i >= 200'002 && i < 200'008) return i % 2 + 1;
    return i >= 200'012 && i < 280'016 ? i % 4 + 1 : 0;
  });
}

DEVICE_CASE(Memory, RowsRespectBothPitches) {
  char* grid = nullptr;
  size_t pitch = 0;
  CHECK_OK(hipMallocPitch(reinterpret_cast<void**>(&grid), &pitch, 5, 3));
  CHECK(pitch >= 5 && pitch % 256 == 0);
  CHECK_OK(hipMemset2D(grid, pitch, '.', 5, 3));
  CHECK_OK(hipMemcpy2DAsync(grid + pitch + 1, pitch, "abXcdX", 3, 2, 2, hipMemcpyHostToDevice));
  std::string text(18, '|');
  CHECK_OK(hipMemcpy2D(text.data(), 6, grid, pitch, 5, 3, hipMemcpyDeviceToHost));
  CHECK_EQ(text, ".....|.ab..|.cd..|");
  CHECK_STATUS(hipMemcpy2D(text.data(), 4, grid, pitch, 5, 3, hipMemcpyDeviceToHost), hipErrorInvalidPitchValue);
  CHECK_STATUS(hipMemset2D(grid, pitch, 0, 5, 4), hipErrorInvalidValue);
}

DEVICE_CASE(Memory, KernelsUsePinnedAndManagedMemoryAtTheHostsAddress) {
  int* pinned = nullptr;
  int* managed = nullptr;
  CHECK_OK(hipHostMalloc(&pinned, 8 * sizeof(int), hipHostMallocMapped));
  CHECK_OK(hipMallocManaged(&managed, 8 * sizeof(int)));
  std::iota(pinned, pinned + 8, 0);
  triple<<<1, 8>>>(pinned);
  CHECK_OK(hipMemcpyAsync(managed, pinned, 8 * sizeof(int), hipMemcpyDefault));
  CHECK_OK(hipMemPrefetchAsync(managed, 8 * sizeof(int), 0));
  triple<<<1, 8>>>(managed);
  CHECK_OK(hipDeviceSynchronize());
  check_each(std::vector<int>(managed, managed + 8), [](int i) { return 9 * i; });

  CHECK(attributes_of(pinned + 1).hostPointer == pinned + 1 && attributes_of(pinned + 1).devicePointer == pinned + 1);
  CHECK_EQ(attributes_of(pinned).allocationFlags, hipHostMallocMapped);
  CHECK(!attributes_of(pinned).isManaged && attributes_of(managed + 7).isManaged);
  CHECK_OK(hipHostFree(pinned));
  CHECK_OK(hipFree(managed));
}

DEVICE_CASE(Memory, RegisteredMemoryIsCopiedAndIsMappedOrSaysItCannotBe) {
  std::vector<int> host(2000, 5);
  CHECK_OK(hipHostRegister(host.data() + 100, 1000 * sizeof(int), hipHostRegisterMapped));
  CHECK_STATUS(hipHostRegister(host.data() + 200, 4, 0), hipErrorHostMemoryAlreadyRegistered);
  CHECK_STATUS(hipHostRegister(host.data(), 101 * sizeof(int), 0), hipErrorHostMemoryAlreadyRegistered);
  // The refusal of one that covers it leaves the range as it was, which the kernel below shows.
  CHECK_STATUS(hipHostRegister(host.data(), host.size() * sizeof(int), 0), hipErrorHostMemoryAlreadyRegistered);
  CHECK_STATUS(hipGetLastError(), hipErrorHostMemoryAlreadyRegistered);
  const Buffer<int> values(1900, ramp);
  CHECK_OK(hipMemcpyAsync(host.data() + 100, values, 8 * sizeof(int), hipMemcpyDeviceToHost));
  CHECK_OK(hipDeviceSynchronize());
  CHECK_EQ(host[107], 7);
  CHECK_OK(hipMemcpy(host.data() + 100, values, values.bytes(), hipMemcpyDeviceToHost));
  CHECK_EQ(host.back(), 1899);

  void* mapped = nullptr;
  if (const hipError_t status = hipHostGetDevicePointer(&mapped, host.data() + 104, 0);
      status != hipErrorNotSupported) {
    CHECK_OK(status);
    triple<<<1, 1>>>(static_cast<int*>(mapped));
    CHECK_OK(hipDeviceSynchronize());
    CHECK_EQ(host[104], 12);
  }
  CHECK_STATUS(hipHostUnregister(host.data()), hipErrorHostMemoryNotRegistered);
  CHECK_OK(hipHostUnregister(host.data() + 100));
}

DEVICE_CASE(Memory, StreamOrderedMemoryLastsUntilItsWorkIsDone) {
  const Buffer<int> result(8);
  for (int round = 0; round < 20; ++round) {
    void* scratch = nullptr;
    CHECK_OK(hipMallocAsync(&scratch, 4 << 20, nullptr));
    CHECK_OK(hipMemsetD32Async(scratch, round, 8));
    triple<<<1, 8>>>(static_cast<int*>(scratch));
    CHECK_OK(hipMemcpyAsync(result, scratch, result.bytes(), hipMemcpyDeviceToDevice));
    CHECK_OK(hipFreeAsync(scratch, nullptr));
  }
  check_each(result.read(), [](int) { return 57; });
}

__device__ int described[4];

DEVICE_CASE(Memory, PointersAndFreeMemoryAreAccountedFor) {
  size_t before = 0, after = 0, total = 0, size = 0;
  CHECK_OK(hipMemGetInfo(&before, &total));
  const Buffer<char> buffer(1 << 20);
  CHECK_OK(hipMemGetInfo(&after, &total));
  CHECK(before <= total && before - after >= buffer.bytes());

  void* base = nullptr;
  CHECK_OK(hipMemGetAddressRange(&base, &size, buffer + 100));
  CHECK(base == buffer.data() && size == buffer.bytes());
  CHECK(attributes_of(buffer + 100).type == hipMemoryTypeDevice && !attributes_of(buffer).hostPointer);

  CHECK_OK(hipGetSymbolAddress(&base, described));
  CHECK_EQ(attributes_of(base).type, hipMemoryTypeDevice);
  CHECK_OK(hipMemsetD32(base, 6, 4));
  int last = 0;
  CHECK_OK(hipMemcpyFromSymbol(&last, described, sizeof last, 3 * sizeof last));
  CHECK_EQ(last, 6);
  CHECK_STATUS(hipMemcpyFromSymbol(&last, described, sizeof last, 4 * sizeof last), hipErrorInvalidValue);
  CHECK_STATUS(hipFree(base), hipErrorInvalidValue);
}

DEVICE_CASE(Memory, MistakesGetTheirDocumentedCodes) {
  const Buffer<char> buffer(16);
  char host[32] = {};
  void* pointer = host;
  CHECK_OK(hipMalloc(&pointer, 0));
  CHECK(pointer == nullptr);
  CHECK_OK(hipFree(nullptr));
  CHECK_OK(hipMemcpy(nullptr, nullptr, 0, hipMemcpyDefault));
  CHECK_STATUS(hipMalloc(&pointer, SIZE_MAX), hipErrorOutOfMemory);
  CHECK_STATUS(hipMalloc(&pointer, size_t{1} << 50), hipErrorOutOfMemory);
  CHECK_STATUS(hipMalloc(static_cast<void**>(nullptr), 8), hipErrorInvalidValue);
  CHECK_STATUS(hipFree(buffer + 1), hipErrorInvalidValue);
  CHECK_STATUS(hipHostFree(host), hipErrorInvalidValue);
  CHECK_STATUS(hipMemcpy(buffer, host, 17, hipMemcpyHostToDevice), hipErrorInvalidValue);
  CHECK_STATUS(hipMemcpy(buffer, nullptr, 1, hipMemcpyHostToDevice), hipErrorInvalidValue);
  CHECK_STATUS(hipMemcpy(buffer, host, 1, static_cast<hipMemcpyKind>(7)), hipErrorInvalidMemcpyDirection);
  CHECK_STATUS(hipMemset(host, 0, 1), hipErrorInvalidValue);
  CHECK_STATUS(hipMemcpyToSymbol(static_cast<const void*>(host), host, 1), hipErrorInvalidSymbol);
  CHECK(attributes_of(host).type == hipMemoryTypeUnregistered && attributes_of(host).device == hipInvalidDeviceId);
}

}  // namespace hfb::device_test
