// Uses one feature of an AMD GPU, so that a test can see in the simulator's trace what the driver was asked for.
#include <hip/hip_runtime.h>
#include <hip_fatbin.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

namespace {

void must(hipError_t result) {
  if (result == hipSuccess) return;
  std::puts(hipGetErrorName(result));
  std::exit(0);
}

__global__ void add(int* total, int amount) { *total += amount; }
__global__ void multiply(int* total, int factor) { *total *= factor; }

int* zero() {
  int* total = nullptr;
  must(hipHostMalloc(&total, sizeof *total));
  *total = 0;
  return total;
}

// Larger than the blocks from which ROCr carves small allocations.
void allocate(const std::string& place, unsigned flags) {
  constexpr size_t kSize = 6 << 20;
  void* memory = nullptr;
  if (place == "device") must(hipExtMallocWithFlags(&memory, kSize, flags));
  if (place == "host") must(hipHostMalloc(&memory, kSize, flags));
  if (place == "registered") must(hipHostRegister(std::aligned_alloc(4096, kSize), kSize, flags));
}

void unset_coarse_grain() {
  int* memory = nullptr;
  must(hipMallocManaged(&memory, 6 << 20));
  must(hipMemAdvise(memory, 1, hipMemAdviseUnsetCoarseGrain, 0));
}

// Six streams of each priority.
void priorities() {
  int* total = zero();
  for (int i = 0; i < 18; ++i) {
    hipStream_t stream = nullptr;
    must(hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, i % 3 - 1));
    add<<<1, 1, 0, stream>>>(total, i);
    must(hipStreamSynchronize(stream));
  }
  std::printf("%d\n", *total);
}

// Two runs of three kernels. Between them the host waits, though on another stream.
void two_runs() {
  int* total = zero();
  int* other = zero();
  hipStream_t aside = nullptr;
  must(hipStreamCreateWithFlags(&aside, hipStreamNonBlocking));
  for (int i = 1; i <= 6; ++i) {
    add<<<1, 1>>>(total, i);
    if (i != 3) continue;
    must(hipMemsetAsync(other, 0, sizeof *other, aside));
    must(hipStreamSynchronize(aside));
  }
  must(hipDeviceSynchronize());
  std::printf("%d\n", *total);
}

void limits() {
  hipDeviceProp_t device;
  int dies = 0, registers = 0;
  size_t available = 0, total = 0;
  must(hipGetDeviceProperties(&device, 0));
  must(hipDeviceGetAttribute(&dies, hipDeviceAttributeNumberOfXccs, 0));
  must(hipDeviceGetAttribute(&registers, hipDeviceAttributeMaxAvailableVgprsPerThread, 0));
  must(hipDeviceSetLimit(hipLimitStackSize, 127 << 10));
  std::printf("%d units, %d dies, %d registers\n", device.multiProcessorCount, dies, registers);
  // What ROCr 5.2 cannot tell.
  int rate = 0;
  must(hipDeviceGetAttribute(&rate, hipDeviceAttributeWallClockRate, 0));
  must(hipMemGetInfo(&available, &total));
  std::printf("clock %s, memory %s\n", rate > 0 ? "runs" : "stands",
              available > 0 && available <= total ? "free" : "full");
}

// The advertised grid, and then one block more.
void tall_grid() {
  hipDeviceProp_t device;
  must(hipGetDeviceProperties(&device, 0));
  int* total = zero();
  for (const int more : {0, 1}) {
    add<<<dim3(1, device.maxGridSize[1], device.maxGridSize[2] + more), 1>>>(total, 1);
    std::puts(hipGetLastError() == hipSuccess ? "launched" : "refused");
  }
  must(hipDeviceSynchronize());
}

// Two streams with one mask, and when they are gone a third with another.
void masks() {
  const uint32_t first[] = {0b101, 0b10}, second = 0b1000;
  hipStream_t streams[2];
  for (hipStream_t& stream : streams) must(hipExtStreamCreateWithCUMask(&stream, 2, first));
  for (const hipStream_t stream : streams) must(hipStreamDestroy(stream));
  must(hipExtStreamCreateWithCUMask(&streams[0], 1, &second));
}

void graph(int kernels) {
  int* total = zero();
  hipStream_t stream;
  hipGraph_t graph;
  hipGraphExec_t exec;
  must(hipStreamCreate(&stream));
  must(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  must(hipMemsetD32Async(total, 1000, 1, stream));
  for (int step = 0; step < kernels; ++step) add<<<1, 1, 0, stream>>>(total, 1);
  must(hipStreamEndCapture(stream, &graph));
  must(hipGraphInstantiateWithFlags(&exec, graph, 0));
  must(hipGraphLaunch(exec, stream));
  must(hipStreamSynchronize(stream));
  std::printf("%d\n", *total);
}

// Of one size each, so that the trace tells them apart.
void long_copies() {
  constexpr size_t kSize = 3 << 20;
  char *device = nullptr, *pinned = nullptr;
  must(hipMalloc(&device, kSize));
  must(hipHostMalloc(&pinned, kSize));
  const std::string pageable(kSize, 'p');
  must(hipMemcpy(device, pageable.data(), kSize, hipMemcpyHostToDevice));
  must(hipMemcpyAsync(pinned, device, kSize / 2, hipMemcpyDeviceToHost));
  must(hipMemcpyAsync(pinned, device, kSize / 3, hipMemcpyDeviceToHost));
  add<<<1, 1>>>(reinterpret_cast<int*>(device), 1);
  must(hipMemcpyAsync(pinned, device, kSize / 4, hipMemcpyDeviceToHost));
  must(hipDeviceSynchronize());
  std::printf("%.2s\n", pinned);
}

// The second stream waits for an event that is held up, and then for one that has passed. The first waits for its own.
void waits() {
  int* total = zero();
  hipStream_t first, second;
  hipEvent_t event;
  for (hipStream_t* stream : {&first, &second}) must(hipStreamCreateWithFlags(stream, hipStreamNonBlocking));
  must(hipEventCreate(&event));
  add<<<1, 1, 0, second>>>(total, 0);
  must(hipStreamSynchronize(second));

  std::atomic<bool> is_open = false;
  const auto hold = [](void* gate) {
    while (!*static_cast<std::atomic<bool>*>(gate)) usleep(1000);
  };
  must(hipLaunchHostFunc(first, hold, &is_open));
  add<<<1, 1, 0, first>>>(total, 3);
  must(hipEventRecord(event, first));
  must(hipStreamWaitEvent(first, event, 0));
  must(hipStreamWaitEvent(second, event, 0));
  multiply<<<1, 1, 0, second>>>(total, 5);
  is_open = true;
  must(hipEventSynchronize(event));
  must(hipStreamWaitEvent(second, event, 0));
  multiply<<<1, 1, 0, second>>>(total, 7);
  must(hipStreamSynchronize(second));
  std::printf("%d\n", *total);
}

// From one buffer that changes at once, and enough of them to go round the memory for arguments.
void short_uploads() {
  constexpr int kUploads = 700, kWords = 250;
  int* device = nullptr;
  must(hipMalloc(&device, sizeof(int) * kUploads * kWords));
  std::vector<int> words(kWords), all(kUploads * kWords);
  for (int upload = 0; upload < kUploads; ++upload) {
    std::iota(words.begin(), words.end(), upload * kWords);
    must(hipMemcpyAsync(device + upload * kWords, words.data(), sizeof(int) * kWords, hipMemcpyHostToDevice));
  }
  must(hipMemcpy(all.data(), device, sizeof(int) * all.size(), hipMemcpyDeviceToHost));
  int right = 0;
  for (int expected = 0; expected < kUploads * kWords; ++expected)
    right += all[static_cast<size_t>(expected)] == expected;
  std::printf("%d\n", right);
}

// It launches only once its code has been inflated, or after a minute.
void inflate_ahead() {
  int* total = zero();
  const auto inflated = [] {
    hfb_counters counters{};
    counters.struct_size = sizeof counters;
    hfb_get_counters(&counters);
    return counters.bytes_copied;
  };
  for (int tries = 0; tries < 6000 && inflated() == 0; ++tries) usleep(10'000);
  const auto before = inflated();
  add<<<1, 1>>>(total, 4);
  must(hipDeviceSynchronize());
  std::printf("%d, inflated %s\n", *total, before > 0 && inflated() == before ? "ahead" : "late");
}

}  // namespace

int main(int argc, char** argv) {
  const std::string what = argc > 1 ? argv[1] : "";
  if (argc > 2) allocate(what, static_cast<unsigned>(std::stoul(argv[2])));
  if (what == "unset-coarse-grain") unset_coarse_grain();
  if (what == "priorities") priorities();
  if (what == "two-runs") two_runs();
  if (what == "masks") masks();
  if (what == "graph") graph(100);
  if (what == "long-graph") graph(1000);
  if (what == "waits") waits();
  if (what == "short-uploads") short_uploads();
  if (what == "inflate-ahead") inflate_ahead();
  if (what == "long-copies") long_copies();
  if (what == "limits") limits();
  if (what == "tall-grid") tall_grid();
  std::puts("done");
}
