// The calls that take a struct, a flag or a name where an older one does not.
#include <hip_fatbin.h>

#include <set>

#include "tests/device/harness.h"

// Stores in reverse, through dynamic shared memory.
extern "C" __global__ void extended_reverse(int* out, double scale) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = static_cast<int>(hfb::device_test::global_index() * scale);
  __syncthreads();
  out[hfb::device_test::global_index()] = staged[blockDim.x - 1 - threadIdx.x];
}

extern "C" __global__ void extended_increment(int* number) { ++*number; }

namespace hfb::device_test {
namespace {

const void* const kReverse = reinterpret_cast<const void*>(extended_reverse);

void check_reversed(const Buffer<int>& out, int scale, Place place = {}) {
  check_status(hipDeviceSynchronize(), hipSuccess, "the launch", place);
  check_each(out.read(), [scale](int i) { return scale * (i / 4 * 4 + 3 - i % 4); }, place);
}

hipStream_t new_stream() {
  hipStream_t stream = nullptr;
  CHECK_OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  return stream;
}

hipModule_t own_module() {
  hfb_loaded_image loaded{};
  loaded.struct_size = sizeof loaded;
  CHECK_EQ(hfb_get_kernel_image(kReverse, 0, &loaded), HFB_OK);
  const std::string image = std::string(static_cast<const char*>(loaded.code), loaded.size) + std::string(4, '\0');
  hipModule_t module = nullptr;
  CHECK_OK(hipModuleLoadData(&module, image.data()));
  return module;
}

unsigned long long id_of(hipStream_t stream) {
  unsigned long long id = 0;
  CHECK_OK(hipStreamGetId(stream, &id));
  return id;
}

}  // namespace

DEVICE_CASE(Extended, LaunchTakesHintsAndRefusesWhatWouldChangeItsMeaning) {
  const Buffer<int> out(8);
  hipLaunchAttribute attributes[2] = {};
  attributes[0].id = hipLaunchAttributePriority;
  attributes[1].id = hipLaunchAttributeCooperative;
  const hipLaunchConfig_t config = {2, 4, 4 * sizeof(int), new_stream(), attributes, 2};
  int* data = out;
  double scale = 3;
  void* arguments[] = {&data, &scale};
  CHECK_OK(hipLaunchKernelExC(&config, kReverse, arguments));
  check_reversed(out, 3);
  CHECK_OK(hipLaunchKernelEx(&config, extended_reverse, out, 5));
  check_reversed(out, 5);

  int can_cooperate = 0;
  CHECK_OK(hipDeviceGetAttribute(&can_cooperate, hipDeviceAttributeCooperativeLaunch, 0));
  attributes[1].val.cooperative = 1;
  scale = 5;
  CHECK_STATUS(hipLaunchKernelExC(&config, kReverse, arguments), can_cooperate ? hipSuccess : hipErrorNotSupported);
  scale = 7;
  attributes[1].id = static_cast<hipLaunchAttributeID>(4);  // a cluster's size, in releases after 7.2
  CHECK_STATUS(hipLaunchKernelExC(&config, kReverse, arguments), hipErrorInvalidConfiguration);
  CHECK_STATUS(hipLaunchKernelExC(nullptr, kReverse, arguments), hipErrorInvalidConfiguration);
  CHECK_STATUS(hipGetLastError(), hipErrorInvalidConfiguration);
  check_reversed(out, 5);
}

DEVICE_CASE(Extended, ModuleCountsItsKernelsAndLaunchesThemFromAStruct) {
  const hipModule_t module = own_module();
  unsigned count = 0;
  CHECK_OK(hipModuleGetFunctionCount(&count, module));
  CHECK_EQ(count, 2);
  hipFunction_t function = nullptr;
  CHECK_OK(hipModuleGetFunction(&function, module, "extended_reverse"));

  const Buffer<int> out(8);
  struct {
    int* out;
    double scale;
  } packed = {out, 2};
  const HIP_LAUNCH_CONFIG config = {2, 1, 1, 4, 1, 1, 4 * sizeof(int), new_stream(), nullptr, 0};
  void* arguments[] = {&packed.out, &packed.scale};
  CHECK_OK(hipDrvLaunchKernelEx(&config, function, arguments, nullptr));
  check_reversed(out, 2);
  packed.scale = 7;
  size_t size = sizeof packed;
  void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &packed, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
  CHECK_OK(hipDrvLaunchKernelEx(&config, function, nullptr, extra));
  check_reversed(out, 7);
  CHECK_STATUS(hipDrvLaunchKernelEx(nullptr, function, arguments, nullptr), hipErrorInvalidValue);
  CHECK_STATUS(hipDrvLaunchKernelEx(&config, nullptr, arguments, nullptr), hipErrorInvalidHandle);
}

DEVICE_CASE(Extended, EventRecordedWithFlagsOrdersTwoStreams) {
  const Buffer<int> number(1);
  const hipStream_t first = new_stream(), second = new_stream();
  hipEvent_t event = nullptr;
  CHECK_OK(hipEventCreate(&event));
  int expected = 0;
  for (const unsigned flags : {hipEventRecordDefault, hipEventRecordExternal}) {
    for (int i = 0; i < 10; ++i, ++expected) extended_increment<<<1, 1, 0, first>>>(number);
    CHECK_OK(hipEventRecordWithFlags(event, first, flags));
    CHECK_OK(hipStreamWaitEvent(second, event));
    int seen = 0;
    CHECK_OK(hipMemcpyWithStream(&seen, number, sizeof seen, hipMemcpyDeviceToHost, second));
    CHECK_EQ(seen, expected);
  }
  float elapsed = -1;
  CHECK_OK(hipEventElapsedTime(&elapsed, event, event));  // which fails for an event that was never recorded
  CHECK_STATUS(hipEventRecordWithFlags(event, first, 2), hipErrorInvalidValue);
}

DEVICE_CASE(Extended, StreamIdsAreStableAndNeverReused) {
  std::set<unsigned long long> ids = {id_of(nullptr), id_of(hipStreamPerThread)};
  CHECK_EQ(id_of(hipStreamLegacy), id_of(nullptr));
  for (int i = 0; i < 3; ++i) {
    const hipStream_t stream = new_stream();
    ids.insert({id_of(stream), id_of(stream)});
    CHECK_OK(hipStreamDestroy(stream));
  }
  CHECK_EQ(ids.size(), 5);
  CHECK_STATUS(hipStreamGetId(nullptr, nullptr), hipErrorInvalidValue);
}

DEVICE_CASE(Extended, EntryPointIsFoundByNameAndForEitherDefaultStream) {
  using Fill = hipError_t(void*, int, size_t);
  void* plain = nullptr;
  void* per_thread = nullptr;
  hipDriverEntryPointQueryResult result = hipDriverEntryPointSymbolNotFound;
  CHECK_OK(hipGetDriverEntryPoint("hipMemset", &plain, hipEnableDefault, &result));
  CHECK_EQ(result, hipDriverEntryPointSuccess);
  CHECK_OK(hipGetDriverEntryPoint("hipMemset", &per_thread, hipEnablePerThreadDefaultStream, nullptr));
  CHECK(plain != per_thread);
  const Buffer<char> bytes(8);
  CHECK_OK(reinterpret_cast<Fill*>(per_thread)(bytes, 1, 8));
  CHECK_OK(reinterpret_cast<Fill*>(plain)(bytes, 2, 4));
  check_each(bytes.read(), [](int i) { return i < 4 ? 2 : 1; });

  CHECK_OK(hipGetDriverEntryPoint("hipFree", &per_thread, hipEnablePerThreadDefaultStream, nullptr));
  CHECK(per_thread == reinterpret_cast<void*>(hipFree));
  CHECK_STATUS(hipGetDriverEntryPoint("hipFree", &plain, 3, nullptr), hipErrorInvalidValue);
  CHECK_STATUS(hipGetDriverEntryPoint("malloc", &plain, hipEnableDefault, &result), hipErrorInvalidValue);
  CHECK(result == hipDriverEntryPointSymbolNotFound && !plain);
}

DEVICE_CASE(Extended, RowsAreFilledWithValuesOfEachSize) {
  constexpr size_t kPitch = 16;
  const Buffer<unsigned char> bytes(6 * kPitch);
  const auto rows_from = [&](size_t row) { return bytes + row * kPitch; };
  CHECK_OK(hipMemsetD2D8(rows_from(0), kPitch, 1, 3, 2));
  CHECK_OK(hipMemsetD2D16Async(rows_from(2), kPitch, 0x0201, 3, 2));
  CHECK_OK(hipMemsetD2D32(rows_from(4), kPitch, 0x04030201, 3, 2));
  check_each(bytes.read(), [](int i) {
    const int size = 1 << (i / 32), column = i % 16;
    return column < 3 * size ? column % size + 1 : 0;
  });
  CHECK_STATUS(hipMemsetD2D32(bytes, kPitch + 2, 0, 1, 2), hipErrorInvalidValue);
}

DEVICE_CASE(Extended, BatchCopiesEachRangeAndNamesTheOneThatFails) {
  const Buffer<int> source(4, ramp), target(6);
  int on_host[] = {4, 5};
  void* to[] = {target, target + 4};
  void* from[] = {source, on_host};
  size_t sizes[] = {source.bytes(), sizeof on_host};
  hipMemcpyAttributes attributes = {};
  attributes.srcAccessOrder = hipMemcpySrcAccessOrderDuringApiCall;
  size_t first = 0, failed = 0;
  CHECK_OK(hipMemcpyBatchAsync(to, from, sizes, 2, &attributes, &first, 1, &failed, new_stream()));
  on_host[0] = -1;
  check_each(target.read(), ramp);
  to[1] = nullptr;
  CHECK_STATUS(hipMemcpyBatchAsync(to, from, sizes, 2, nullptr, nullptr, 0, &failed), hipErrorInvalidValue);
  CHECK_EQ(failed, 1);
}

DEVICE_CASE(Extended, ManagedMemoryFollowsHintsThatNameALocation) {
  int* number = nullptr;
  CHECK_OK(hipMallocManaged(&number, sizeof *number));
  *number = 41;
  const hipMemLocation device = {hipMemLocationTypeDevice, 0}, host = {hipMemLocationTypeHost, 0};
  CHECK_OK(hipMemAdvise_v2(number, sizeof *number, hipMemAdviseSetPreferredLocation, device));
  CHECK_OK(hipMemPrefetchAsync_v2(number, sizeof *number, device, 0));
  extended_increment<<<1, 1>>>(number);
  CHECK_OK(hipMemPrefetchAsync_v2(number, sizeof *number, host, 0));
  CHECK_OK(hipDeviceSynchronize());
  CHECK_EQ(*number, 42);
  CHECK_STATUS(hipMemPrefetchAsync_v2(number, sizeof *number, device, 1), hipErrorInvalidValue);
  CHECK_STATUS(hipMemPrefetchAsync_v2(number, sizeof *number, {hipMemLocationTypeDevice, -1}, 0),
               hipErrorInvalidDevice);
  CHECK_STATUS(hipMemAdvise_v2(number, sizeof *number, hipMemAdviseSetAccessedBy, {}), hipErrorInvalidValue);
}

DEVICE_CASE(Extended, AvailableSharedMemoryIsTheMostThatKeepsTheBlocksResident) {
  size_t available = 0;
  int blocks = 0;
  CHECK_OK(hipOccupancyAvailableDynamicSMemPerBlock(&available, kReverse, 2, 64));
  CHECK_OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kReverse, 64, available));
  CHECK_EQ(blocks, 2);
  CHECK_OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kReverse, 64, available + 1));
  CHECK_EQ(blocks, 1);
  CHECK_STATUS(hipOccupancyAvailableDynamicSMemPerBlock(&available, kReverse, 0, 64), hipErrorInvalidValue);
}

DEVICE_CASE(Extended, SuggestedBlockFitsTheSharedMemoryThatItsSizeNeeds) {
  hipDeviceProp_t device{};
  CHECK_OK(hipGetDeviceProperties(&device, 0));
  int grid = 0, block = 0;
  const auto shared_size = [&](int threads) { return threads > 128 ? device.sharedMemPerBlock + 1 : 0; };
  CHECK_OK(hipOccupancyMaxPotentialBlockSizeVariableSMem(&grid, &block, extended_reverse, shared_size));
  CHECK(block > 0 && block <= 128 && grid >= device.multiProcessorCount);
  CHECK_STATUS(hipSetValidDevices(&grid, 0), hipErrorNotSupported);
}

}  // namespace hfb::device_test
