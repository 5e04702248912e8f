// Scenarios that between them reach every driver call. The argument names one.
//
// A HIP call that fails is printed and made again, so the checks on the results show that the failure had no effect
// and the second try had its whole one. The last line is "done", or "gave up" if a call failed twice.
#include <hip/hip_runtime.h>
#include <hip_fatbin.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

__global__ void unbuildable();

namespace {

[[noreturn]] void finish(const char* last_line, int status) {
  std::puts(last_line);
  std::fflush(stdout);
  _exit(status);
}

void report(hipError_t error, const char* call) { std::printf("%s from %s\n", hipGetErrorName(error), call); }

template <class Call>
void insist(hipError_t expected, const char* text, Call call) {
  for (int tries = 0; tries < 2; ++tries) {
    const hipError_t result = call();
    if (result == expected) return;
    report(result, text);
  }
  std::fprintf(stderr, "%s\n", hfb_last_error());
  finish("gave up", 0);
}

#define EXPECT(expected, ...) insist(expected, #__VA_ARGS__, [&] { return __VA_ARGS__; })
#define TRY(...) EXPECT(hipSuccess, __VA_ARGS__)
#define CHECK(...) ((__VA_ARGS__) ? void() : finish("not true: " #__VA_ARGS__, 1))

template <class Kernel, class... Arguments>
hipError_t launch(Kernel* kernel, dim3 grid, hipStream_t stream, Arguments... arguments) {
  void* addresses[] = {&arguments..., nullptr};
  return hipLaunchKernel(reinterpret_cast<const void*>(kernel), grid, 1, addresses, sizeof(int), stream);
}

void nap() { std::this_thread::sleep_for(std::chrono::microseconds(200)); }

// Holds a stream until it is opened.
class HostFence {
 public:
  explicit HostFence(hipStream_t stream) {
    const auto hold = [](hipStream_t, hipError_t status, void* gate) {
      if (status != hipSuccess) report(status, "a callback");
      static_cast<HostFence*>(gate)->thread_ = gettid();
      while (!static_cast<HostFence*>(gate)->open_) nap();
    };
    TRY(hipStreamAddCallback(stream, hold, this, 0));
  }
  // Until the callback's thread has ended it holds pooled signals, which would make their count a matter of luck.
  ~HostFence() {
    while (thread_ == 0 || tgkill(getpid(), thread_, 0) == 0) nap();
  }

  void open() { open_ = true; }

 private:
  std::atomic<bool> open_{false};
  std::atomic<pid_t> thread_{0};
};

int* device_ints(size_t count) {
  int* memory = nullptr;
  TRY(hipMalloc(&memory, count * sizeof(int)));
  return memory;
}

int read(const int* on_device) {
  int value = 0;
  TRY(hipMemcpy(&value, on_device, sizeof value, hipMemcpyDeviceToHost));
  return value;
}

}  // namespace

__managed__ int managed_total = 100;
__device__ int device_total = 10;

extern "C" __global__ void add(int* total, int amount) {
  extern __shared__ int scratch[];
  *static_cast<volatile int*>(scratch) = amount;
  *total += *static_cast<volatile int*>(scratch);
  device_total += amount;
  managed_total += amount;
}

// It uses the host's services only if `amount` is negative, but must be given them in any case.
__global__ void add_or_complain(int* total, int amount) {
  assert(amount != 0);
  if (amount < 0) printf("%d is negative\n", amount);
#ifdef __AMDGCN__
  // Reading the hidden arguments at an unknown place asks for them all, the heap too.
  if (amount < -1) amount = ((const __attribute__((address_space(4))) int*)__builtin_amdgcn_implicitarg_ptr())[-amount];
#endif
  *total += amount;
}

namespace {

constexpr size_t kMany = 600'000;  // ints; more than two staging blocks
constexpr size_t kManyBytes = kMany * sizeof(int);

bool is_counted() { return std::getenv("INTERPOSER_LOG") != nullptr; }

bool is_on_hsa() {
  hipDeviceProp_t device{};
  TRY(hipGetDeviceProperties(&device, 0));
  return std::string(device.gcnArchName).rfind("gfx", 0) == 0;
}

// On HSA, the ring that works for another GPU holds the signals of whatever was unfinished when it was last given work.
// Behind a gate that is one whole command, where otherwise it is a matter of luck.
void settle_errands(int* on_other_gpu) {
  if (!is_counted() || !is_on_hsa()) return;
  HostFence gate(nullptr);
  TRY(hipMemsetD32Async(on_other_gpu, 0, 1, nullptr));
  gate.open();
  TRY(hipStreamSynchronize(nullptr));
}

// Frees what the scenario made, and then needs more of each pooled thing at once than it can have left in a pool. What
// the driver holds after that is the same in every run, unless something was lost.
// Each GPU has pools of its own. This does the current one's, so a scenario that works another settles that too.
// Only a run that is counted does this: a real driver may make the caller wait for a copy from ordinary memory, which
// here lies behind a gate.
void settle() {
  if (!is_counted()) return;
  TRY(hipDeviceReset());
  constexpr size_t kBlock = 1 << 18;
  int* memory = device_ints(kBlock);
  const std::vector<int> source(kBlock, 9);
  hipStream_t streams[4] = {};
  for (hipStream_t& stream : streams) {
    TRY(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    // Twice, since a failure can put off the tidying that follows a wait.
    for (int round = 0; round < 2; ++round) {
      TRY(hipMemcpyAsync(memory, source.data(), sizeof(int), hipMemcpyHostToDevice, stream));
      TRY(hipStreamSynchronize(stream));
    }
  }
  HostFence gate(streams[0]);
  for (int block = 0; block < 6; ++block) {
    TRY(hipMemcpyAsync(memory, source.data(), kBlock * sizeof(int), hipMemcpyHostToDevice, streams[0]));
  }
  // On HSA a round takes one signal. On Level Zero it takes several events, and in a long run some come free by chance.
  const int rounds = is_on_hsa() ? 100 : 20;
  for (int round = 0; round < rounds; ++round) {
    hipEvent_t event = nullptr;
    TRY(hipEventCreate(&event));
    TRY(hipEventRecord(event, streams[0]));
    TRY(hipStreamWaitEvent(streams[0], event));
  }
  gate.open();
  TRY(hipStreamSynchronize(streams[0]));
  TRY(hipFree(memory));
}

void copies() {
  std::vector<int> ramp(kMany), back(kMany);
  std::iota(ramp.begin(), ramp.end(), 0);
  int* first = device_ints(kMany);
  int* second = device_ints(kMany);
  TRY(hipMemcpy(first, ramp.data(), kManyBytes, hipMemcpyHostToDevice));
  TRY(hipMemcpy(second, first, kManyBytes, hipMemcpyDeviceToDevice));
  TRY(hipMemcpy(back.data(), second, kManyBytes, hipMemcpyDeviceToHost));
  CHECK(back == ramp);
  TRY(hipMemsetD32(second, 7, kMany));
  CHECK(read(second + kMany - 1) == 7);
  // Programs get the direction wrong, and then the driver is asked about the pointer.
  TRY(hipMemcpy(&back[0], &ramp[9], sizeof(int), hipMemcpyHostToDevice));
  CHECK(back[0] == 9);

  int* pinned = nullptr;
  TRY(hipHostMalloc(&pinned, sizeof *pinned));
  TRY(hipMemcpy(pinned, first + 5, sizeof *pinned, hipMemcpyDefault));
  CHECK(*pinned == 5);
  TRY(hipHostRegister(back.data(), kManyBytes, 0));
  TRY(hipMemcpy(back.data(), second, kManyBytes, hipMemcpyDeviceToHost));
  CHECK(back[0] == 7 && back.back() == 7);
  TRY(hipHostUnregister(back.data()));
  size_t available = 0, total = 0;
  TRY(hipMemGetInfo(&available, &total));
  CHECK(available > 0 && available < total);
  TRY(hipHostFree(pinned));
  TRY(hipFree(first));
}

void streams() {
  int* value = device_ints(1);
  hipStream_t first = nullptr, second = nullptr;
  hipEvent_t start = nullptr, stop = nullptr;
  TRY(hipStreamCreate(&first));
  TRY(hipStreamCreateWithPriority(&second, hipStreamDefault, -1));
  for (hipEvent_t* event : {&start, &stop}) TRY(hipEventCreate(event));
  TRY(hipEventRecord(start, first));
  HostFence gate(first);
  TRY(hipMemsetD32Async(value, 3, 1, first));
  TRY(hipEventRecord(stop, first));
  TRY(hipStreamWaitEvent(second, stop));
  EXPECT(hipErrorNotReady, hipStreamQuery(second));
  gate.open();
  TRY(hipEventSynchronize(stop));
  float milliseconds = -1;
  TRY(hipEventElapsedTime(&milliseconds, start, stop));
  CHECK(milliseconds >= 0);
  CHECK(read(value) == 3);
  TRY(hipFreeAsync(value, second));
  TRY(hipDeviceSynchronize());
  TRY(hipStreamDestroy(first));
}

// Each GPU in turn pushes to the other and pulls from it, before and after it is given access.
void peers() {
  int* memory[2] = {};
  for (int device : {1, 0}) {
    TRY(hipSetDevice(device));
    memory[device] = device_ints(kMany);
  }
  int round = 0;
  const auto exchange = [&] {
    for (int from : {0, 1}) {
      TRY(hipMemsetD32(memory[from], ++round, kMany));
      TRY(hipMemcpyPeer(memory[1 - from], 1 - from, memory[from], from, kManyBytes));
      CHECK(read(memory[1 - from] + kMany - 1) == round);
    }
  };
  exchange();
  settle_errands(memory[1]);
  for (int device : {0, 1}) {
    int can_access = 0;
    TRY(hipSetDevice(device));
    TRY(hipDeviceCanAccessPeer(&can_access, device, 1 - device));
    EXPECT(can_access ? hipSuccess : hipErrorInvalidDevice, hipDeviceEnablePeerAccess(1 - device, 0));
    exchange();
  }
  settle();
  TRY(hipSetDevice(0));
}

// Two streams copy to another GPU, and the first waits for what the second does after its copy.
void crossing_streams() {
  TRY(hipSetDevice(1));
  int* there = device_ints(2);
  TRY(hipSetDevice(0));
  int* here = device_ints(2);
  const int values[] = {7, 0};
  TRY(hipMemcpy(here, values, sizeof values, hipMemcpyHostToDevice));
  hipStream_t streams[2] = {};
  for (hipStream_t& stream : streams) TRY(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  TRY(hipStreamWaitValue32(streams[0], here + 1, 1, hipStreamWaitValueEq, ~0U));
  for (int index : {0, 1}) TRY(hipMemcpyPeerAsync(there + index, 1, here, 0, sizeof(int), streams[index]));
  TRY(hipStreamWriteValue32(streams[1], here + 1, 1, 0));
  TRY(hipDeviceSynchronize());
  CHECK(read(there) == 7 && read(there + 1) == 7);
}

void kernels() {
  int* total = device_ints(1);
  TRY(hipMemset(total, 0, sizeof *total));
  TRY(launch(add, 1, nullptr, total, 1));
  TRY(launch(add_or_complain, 1, nullptr, total, 2));
  TRY(hipDeviceSynchronize());
  int on_device = 0;
  TRY(hipMemcpyFromSymbol(&on_device, device_total, sizeof on_device));
  CHECK(read(total) == 3 && on_device == 11 && managed_total == 101);

  hfb_loaded_image image{};
  image.struct_size = sizeof image;
  CHECK(hfb_get_kernel_image(reinterpret_cast<const void*>(add), 0, &image) == HFB_OK);
  hipModule_t module = nullptr;
  hipFunction_t function = nullptr;
  TRY(hipModuleLoadData(&module, image.code));
  TRY(hipModuleGetFunction(&function, module, "add"));
  int amount = 4;
  void* arguments[] = {&total, &amount};
  TRY(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, sizeof(int), nullptr, arguments, nullptr));
  CHECK(read(total) == 7);
  TRY(hipModuleUnload(module));
}

// In two dimensions, with the last copy between two GPUs. They are each other's peers only if the machine allows it.
void rows() {
  constexpr size_t kRows = 40, kPitch = 4 * sizeof(int);
  std::vector<int> ramp(4 * kRows), back(4 * kRows);
  std::iota(ramp.begin(), ramp.end(), 0);
  int *first = device_ints(4 * kRows), count = 0;
  TRY(hipGetDeviceCount(&count));
  TRY(hipSetDevice(count - 1));
  int* second = device_ints(4 * kRows);
  TRY(hipSetDevice(0));
  TRY(hipMemcpy2D(first, kPitch, &ramp[1], kPitch, 2 * sizeof(int), kRows, hipMemcpyHostToDevice));
  TRY(hipMemsetD2D32(first + 2, kPitch, 7, 2, kRows));
  TRY(hipMemsetD2D32(second, kPitch, 9, 1, kRows));
  TRY(hipMemcpy2D(second + 1, kPitch, first, kPitch, 3 * sizeof(int), kRows, hipMemcpyDeviceToDevice));
  TRY(hipMemcpy(back.data(), second, kRows * kPitch, hipMemcpyDeviceToHost));
  for (int i = 0; i < static_cast<int>(back.size()); ++i) CHECK(back[i] == (i % 4 == 0 ? 9 : i % 4 == 3 ? 7 : i));
  settle_errands(second);
  TRY(hipFree(second));
  TRY(hipSetDevice(count - 1));
  settle();
  TRY(hipSetDevice(0));
}

void graph() {
  int* total = device_ints(1);
  hipStream_t stream = nullptr;
  hipGraph_t graph = nullptr;
  hipGraphExec_t exec = nullptr;
  TRY(hipStreamCreate(&stream));
  TRY(hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed));
  TRY(hipMemsetD32Async(total, 5, 1, stream));
  TRY(launch(add, 1, stream, total, 2));
  TRY(hipStreamEndCapture(stream, &graph));
  TRY(hipGraphInstantiateWithFlags(&exec, graph, 0));
  TRY(hipGraphLaunch(exec, stream));
  TRY(hipStreamSynchronize(stream));
  CHECK(read(total) == 7);
  TRY(hipGraphExecDestroy(exec));
  TRY(hipGraphDestroy(graph));
}

// What only an AMD GPU can do to a stream.
void special_streams() {
  int *total = device_ints(1), amount = 3;
  const uint32_t mask = 1;
  hipStream_t stream = nullptr;
  void* arguments[] = {&total, &amount};
  TRY(hipExtStreamCreateWithCUMask(&stream, 1, &mask));
  TRY(hipStreamWriteValue32(stream, total, 4, 0));
  TRY(hipStreamWaitValue32(stream, total, 4, hipStreamWaitValueEq));
  TRY(hipLaunchCooperativeKernel(add, 1, 1, arguments, sizeof(int), stream));
  TRY(hipStreamSynchronize(stream));
  CHECK(read(total) == 7);
  uint32_t kind = 0, hops = 0;
  TRY(hipExtGetLinkTypeAndHopCount(0, 1, &kind, &hops));
  CHECK(hops > 0);
}

// The process plays both parts.
void sharing() {
  constexpr size_t kSize = 1 << 16;
  constexpr hipMemAllocationHandleType kType = hipMemHandleTypePosixFileDescriptor;
  const hipMemAllocationProp properties{
      hipMemAllocationTypePinned, {kType}, {hipMemLocationTypeDevice, 0}, nullptr, {}};
  const hipMemAccessDesc access{properties.location, hipMemAccessFlagsProtReadWrite};
  hipMemGenericAllocationHandle_t made = nullptr, opened = nullptr;
  int descriptor = -1;
  void* range = nullptr;
  TRY(hipMemCreate(&made, kSize, &properties, 0));
  TRY(hipMemExportToShareableHandle(&descriptor, made, kType, 0));
  TRY(hipMemImportFromShareableHandle(&opened, &descriptor, kType));
  TRY(hipMemAddressReserve(&range, kSize, 0, nullptr, 0));
  TRY(hipMemMap(range, kSize, 0, opened, 0));
  TRY(hipMemSetAccess(range, kSize, &access, 1));
  TRY(hipMemsetD32(range, 6, 1));
  CHECK(read(static_cast<int*>(range)) == 6);
  TRY(hipMemUnmap(range, kSize));
  TRY(hipMemAddressFree(range, kSize));
  for (const auto handle : {made, opened}) TRY(hipMemRelease(handle));

  int* memory = device_ints(kMany);
  hipIpcMemHandle_t handle;
  TRY(hipMemsetD32(memory, 8, 1));
  TRY(hipDeviceSynchronize());
  TRY(hipIpcGetMemHandle(&handle, memory));
  constexpr size_t kProcessField = 48;
  handle.reserved[kProcessField] ^= 1;
  TRY(hipIpcOpenMemHandle(&range, handle, hipIpcMemLazyEnablePeerAccess));
  CHECK(read(static_cast<int*>(range)) == 8);
  TRY(hipIpcCloseMemHandle(range));

  int is_read_mostly = 0;
  TRY(hipMallocManaged(&range, kSize));
  TRY(hipMemAdvise(range, kSize, hipMemAdviseSetReadMostly, 0));
  TRY(hipMemRangeGetAttribute(&is_read_mostly, sizeof(int), hipMemRangeAttributeReadMostly, range, kSize));
  CHECK(is_read_mostly == 1);
}

void advice() {
  int* total = nullptr;
  TRY(hipMallocManaged(&total, kManyBytes));
  *total = 1;
  TRY(hipMemAdvise(total, kManyBytes, hipMemAdviseSetCoarseGrain, 0));
  TRY(hipMemAdvise(total, kManyBytes, hipMemAdviseSetPreferredLocation, 0));
  TRY(hipMemAdvise(total, kManyBytes, hipMemAdviseSetReadMostly, 0));
  TRY(hipMemPrefetchAsync(total, kManyBytes, 0));
  TRY(launch(add, 1, nullptr, total, 2));
  TRY(hipMemPrefetchAsync(total, kManyBytes, hipCpuDeviceId));
  TRY(hipDeviceSynchronize());
  CHECK(*total == 3);
  TRY(hipFree(total));
}

void refusal() { EXPECT(hipErrorNoBinaryForGpu, launch(unbuildable, 1, nullptr)); }

// The rest are for one kind of machine each.

void registered_memory() {
  std::vector<int> host(2000, 1);
  int* value = device_ints(1);
  TRY(hipHostRegister(host.data(), host.size() * sizeof(int), 0));
  HostFence gate(nullptr);
  TRY(hipMemcpyAsync(value, &host[0], sizeof(int), hipMemcpyHostToDevice));
  TRY(hipMemcpyAsync(&host[1], value, sizeof(int), hipMemcpyDeviceToHost));
  TRY(hipMemsetD32Async(&host[3], 6, 1997));
  host[0] = 5;  // a copy reads registered memory when its turn comes
  gate.open();
  TRY(hipMemcpyAsync(&host[2], &host[1], sizeof(int), hipMemcpyHostToHost));
  TRY(hipDeviceSynchronize());
  CHECK(host[1] == 5 && host[2] == 5 && host[3] == 6 && host.back() == 6);
  TRY(hipHostUnregister(host.data()));
}

void complaint() {
  int* total = device_ints(1);
  TRY(launch(add_or_complain, 1, nullptr, total, 1));
  TRY(hipDeviceSynchronize());
  std::puts("silent");
  TRY(launch(add_or_complain, 1, nullptr, total, -1));
  TRY(hipDeviceSynchronize());
}

void textures() {
  int has_textures = 0;
  TRY(hipDeviceGetAttribute(&has_textures, hipDeviceAttributeImageSupport, 0));
  const hipChannelFormatDesc format = hipCreateChannelDesc<int>();
  const int written = 7;
  int found = 0;
  hipResourceDesc resource{};
  if (!has_textures) return EXPECT(hipErrorNotSupported, hipMallocArray(&resource.res.array.array, &format, 4, 4));
  TRY(hipMallocArray(&resource.res.array.array, &format, 4, 4));
  TRY(hipMemcpy2DToArray(resource.res.array.array, 4, 1, &written, 4, 4, 1, hipMemcpyHostToDevice));
  hipTextureDesc reading{};
  reading.addressMode[1] = hipAddressModeBorder;
  hipTextureObject_t texture = nullptr;
  hipSurfaceObject_t surface = nullptr;
  TRY(hipCreateTextureObject(&texture, &resource, &reading, nullptr));
  TRY(hipCreateSurfaceObject(&surface, &resource));
  TRY(hipMemcpy2DFromArray(&found, 4, resource.res.array.array, 4, 1, 4, 1, hipMemcpyDeviceToHost));
  CHECK(found == written);
  TRY(hipDestroySurfaceObject(surface));
  TRY(hipFreeArray(resource.res.array.array));
  TRY(hipDestroyTextureObject(texture));
}

// For a GPU of 64 MiB.
void full_memory() {
  constexpr size_t kHalf = 40 << 20;
  void *first = nullptr, *second = nullptr;
  TRY(hipMallocAsync(&first, kHalf, nullptr));
  EXPECT(hipErrorOutOfMemory, hipMalloc(&second, kHalf));
  HostFence gate(nullptr);
  TRY(hipFreeAsync(first, nullptr));
  std::thread opener([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    gate.open();
  });
  TRY(hipMallocAsync(&second, kHalf, nullptr));
  opener.join();

  // With no room left for code, a launch fails for now and not for good.
  int* total = device_ints(1);
  TRY(hipMemset(total, 0, sizeof *total));
  TRY(hipDeviceSynchronize());
  std::vector<void*> ballast;
  for (size_t size = 1 << 20; size >= 4096; size /= 2) {
    while (hipMalloc(&first, size) == hipSuccess) ballast.push_back(first);
  }
  EXPECT(hipErrorOutOfMemory, launch(add, 1, nullptr, total, 1));
  for (void* memory : ballast) TRY(hipFree(memory));
  TRY(launch(add, 1, nullptr, total, 1));
  CHECK(read(total) == 1);
}

void properties() {
  hipDeviceProp_t device;
  size_t available = 0, total = 0;
  int rate = 0;
  TRY(hipGetDeviceProperties(&device, 0));
  TRY(hipMemGetInfo(&available, &total));
  constexpr int kWallClockRate = hipDeviceAttributeFineGrainSupport + 1;
  (void)hipDeviceGetAttribute(&rate, static_cast<hipDeviceAttribute_t>(kWallClockRate), 0);
  std::printf("integrated %d, %zu MiB free, %d kHz\n", device.integrated, available >> 20, rate);
}

// Freeing host memory waits for every device.
void complaint_elsewhere() {
  int* pinned = nullptr;
  TRY(hipHostMalloc(&pinned, sizeof *pinned));
  TRY(hipSetDevice(1));
  TRY(launch(add_or_complain, 1, nullptr, device_ints(1), 0));
  TRY(hipHostFree(pinned));
  EXPECT(hipErrorLaunchFailure, hipDeviceSynchronize());
}

}  // namespace

int main(int argc, char** argv) {
#define SCENARIO(name) {#name, name}
  const std::map<std::string, void (*)()> scenarios = {SCENARIO(copies),
                                                       SCENARIO(streams),
                                                       SCENARIO(peers),
                                                       SCENARIO(crossing_streams),
                                                       SCENARIO(kernels),
                                                       SCENARIO(refusal),
                                                       SCENARIO(complaint),
                                                       SCENARIO(full_memory),
                                                       SCENARIO(properties),
                                                       SCENARIO(advice),
                                                       SCENARIO(rows),
                                                       SCENARIO(graph),
                                                       SCENARIO(special_streams),
                                                       SCENARIO(sharing),
                                                       SCENARIO(textures),
                                                       SCENARIO(registered_memory),
                                                       SCENARIO(complaint_elsewhere)};
  CHECK(argc == 2 && scenarios.count(argv[1]) == 1);
  // The managed variable has opened the driver before this, and neither that nor its storage can be had again.
  hipPointerAttribute_t managed;
  if (hipPointerGetAttributes(&managed, &managed_total) != hipSuccess || managed.type != hipMemoryTypeManaged) {
    const hipError_t started = hipInit(0);
    report(started != hipSuccess ? started : launch(add, 1, nullptr, nullptr, 0), "the start");
    if (started == hipSuccess) settle();
    finish("could not start", 0);
  }
  scenarios.at(argv[1])();
  settle();
  finish("done", 0);
}
