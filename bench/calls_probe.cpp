// hfb_calls_probe LIBRARY CODE_OBJECT [CASE...]: the host's time for HIP's common calls, as lines of "case
// microseconds".
//
// With SIM_TRACE set it measures nothing, and instead marks in that file where each case's packets begin and end.
#include <algorithm>
#include <barrier>
#include <chrono>
#include <fstream>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

#include "bench/open_workload.h"
#include "hip/hip_runtime_api.h"
#include "tests/runtime/libraries/check.h"

namespace {

constexpr std::size_t kShort = 256;
constexpr std::size_t kLong = std::size_t{4} << 20;
constexpr int kNodes = 1000;

double microseconds_for(int calls, const auto& call) {
  const auto start = std::chrono::steady_clock::now();
  for (int index = 0; index < calls; ++index) call();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / calls;
}

// A batch fits every runtime's queue, so that no call waits for room.
struct Batches {
  int count, calls;
};
constexpr Batches kQuick{51, 100}, kLongTransfers{11, 20}, kSlow{11, 1};

class Probe {
 public:
  Probe(const void* kernel, std::vector<std::string> wanted) : wanted_(std::move(wanted)), kernel_(kernel) {
    check(hipInit(0));
    for (hipStream_t* stream : {&stream_, &other_stream_}) {
      check(hipStreamCreateWithFlags(stream, hipStreamNonBlocking));
      launch(*stream);
    }
    check(hipMalloc(&device_, kLong));
    check(hipHostMalloc(&pinned_, kLong, 0));
  }

  void graphs() {
    hipGraph_t graph = chain(1), changed = chain(2);
    hipGraphExec_t exec = nullptr;
    const auto instantiate = [&] { check(hipGraphInstantiateWithFlags(&exec, graph, 0)); };
    const auto run = [&] { check(hipGraphLaunch(exec, stream_)); };
    measure("graph_instantiate", kSlow, instantiate, [&] { check(hipGraphExecDestroy(exec)); });
    instantiate();
    measure("graph_launch", {51, 1}, run);
    // A runtime may leave some of an update's work to the next launch.
    measure("graph_update", kSlow, [&] {
      hipGraphNode_t bad_node = nullptr;
      hipGraphExecUpdateResult result{};
      std::swap(graph, changed);
      check(hipGraphExecUpdate(exec, graph, &bad_node, &result));
      run();
    });
    check(hipGraphExecDestroy(exec));
  }

  void allocations() {
    const auto allocate_and_free = [](std::size_t size) {
      void* memory = nullptr;
      check(hipMalloc(&memory, size));
      check(hipFree(memory));
    };
    measure("malloc_small", kQuick, [&] { allocate_and_free(4096); });
    measure("malloc_large", {21, 5}, [&] { allocate_and_free(16 * kLong); });
    measure("pool", kQuick, [&] {
      void* memory = nullptr;
      check(hipMallocAsync(&memory, std::size_t{1} << 20, stream_));
      launch(stream_);
      check(hipFreeAsync(memory, stream_));
    });
    measure("pointer_query", kQuick, [&] {
      hipPointerAttribute_t attributes{};
      check(hipPointerGetAttributes(&attributes, device_));
    });
  }

  void transfers() {
    std::vector<char> pageable(kLong, 1);
    const auto upload = [this](const void* from, std::size_t size) {
      return [=, this] { check(hipMemcpyAsync(device_, from, size, hipMemcpyHostToDevice, stream_)); };
    };
    measure("pinned_short", kQuick, upload(pinned_, kShort));
    measure("pinned_long", kLongTransfers, upload(pinned_, kLong));
    measure("pageable_short", kQuick, upload(pageable.data(), kShort));
    measure("pageable_long", kLongTransfers, upload(pageable.data(), kLong));
    measure("download_short", {21, 20}, [&] {
      check(hipMemcpyAsync(pageable.data(), device_, kShort, hipMemcpyDeviceToHost, stream_));
      check(hipStreamSynchronize(stream_));
    });
    measure("fill_short", kQuick, [&] { check(hipMemsetAsync(device_, 1, kShort, stream_)); });
    measure("fill_long", {11, kQuick.calls}, [&] { check(hipMemsetAsync(device_, 1, kLong, stream_)); });
  }

  void events_and_streams() {
    hipEvent_t event = nullptr;
    check(hipEventCreateWithFlags(&event, hipEventDefault));
    measure("event_record", kQuick, [&] { check(hipEventRecord(event, stream_)); });
    check(hipEventRecord(event, stream_));
    check(hipStreamSynchronize(stream_));
    measure("event_query", kQuick, [&] { check(hipEventQuery(event)); });
    check(hipEventCreateWithFlags(&event, hipEventDisableTiming));
    measure("cross_stream", kQuick, [&] {
      launch(stream_);
      check(hipEventRecord(event, stream_));
      check(hipStreamWaitEvent(other_stream_, event, 0));
      launch(other_stream_);
    });
    measure("idle_wait", kQuick, [&] { check(hipStreamSynchronize(stream_)); });
    measure("stream_create", {11, 10}, [] {
      hipStream_t stream = nullptr;
      check(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
      check(hipStreamDestroy(stream));
    });
  }

  void two_threads() {
    constexpr Batches kBatches{51, 400};
    if (!is_wanted("two_threads")) return;
    std::barrier together(2);
    const auto batch_on = [&](hipStream_t stream) {
      together.arrive_and_wait();
      const double time = microseconds_for(kBatches.calls, [&] { launch(stream); });
      check(hipStreamSynchronize(stream));
      together.arrive_and_wait();
      return time;
    };
    const std::jthread other([&] {
      for (int batch = 0; batch <= kBatches.count; ++batch) batch_on(other_stream_);
    });
    report("two_threads", {kBatches.count, 2 * kBatches.calls}, [&] { return batch_on(stream_); });
  }

  void modules(const char* path) {
    hipModule_t module = nullptr;
    measure(
        "module_load", kSlow, [&] { check(hipModuleLoad(&module, path)); }, [&] { check(hipModuleUnload(module)); });
  }

 private:
  bool is_wanted(const std::string& name) const { return wanted_.empty() || std::ranges::count(wanted_, name) > 0; }

  void with_arguments(float factor, const auto& use) const {
    int count = 0;
    float* none = nullptr;
    void* arguments[] = {&count, &factor, static_cast<void*>(&none), static_cast<void*>(&none)};
    use(arguments);
  }

  void launch(hipStream_t stream) const {
    with_arguments(1, [&](void** arguments) { check(hipLaunchKernel(kernel_, 4, 256, arguments, 0, stream)); });
  }

  hipGraph_t chain(float factor) const {
    hipGraph_t graph = nullptr;
    check(hipGraphCreate(&graph, 0));
    with_arguments(factor, [&](void** arguments) {
      const hipKernelNodeParams kernel{
          .blockDim = 256, .func = const_cast<void*>(kernel_), .gridDim = 4, .kernelParams = arguments};
      hipGraphNode_t last = nullptr;
      for (int index = 0; index < kNodes; ++index) {
        hipGraphNode_t before = last;
        check(hipGraphAddKernelNode(&last, graph, before ? &before : nullptr, before ? 1 : 0, &kernel));
      }
    });
    return graph;
  }

  // Each batch is followed by a wait for the streams and by `tidy`, neither of which is timed.
  void measure(const char* name, Batches batches, const auto& call, const auto&... tidy) const {
    if (!is_wanted(name)) return;
    report(name, batches, [&] {
      const double time = microseconds_for(batches.calls, call);
      for (hipStream_t stream : {stream_, other_stream_}) check(hipStreamSynchronize(stream));
      (tidy(), ...);
      return time;
    });
  }

  void report(const char* name, Batches batches, const auto& run_batch) const {
    run_batch();
    mark("begin");
    std::vector<double> times(static_cast<std::size_t>(batches.count));
    std::ranges::generate(times, run_batch);
    mark(std::string("end ") + name + ' ' + std::to_string(batches.count * batches.calls));
    std::ranges::sort(times);
    std::cout << name << ' ' << times[times.size() / 2] << '\n';
  }

  void mark(const std::string& line) const {
    if (trace_) std::ofstream(trace_, std::ios::app) << line << '\n';
  }

  const char* trace_ = std::getenv("SIM_TRACE");
  std::vector<std::string> wanted_;
  const void* kernel_;
  hipStream_t stream_ = nullptr, other_stream_ = nullptr;
  void *device_ = nullptr, *pinned_ = nullptr;
};

}  // namespace

int main(int argc, char** argv) {
  check(argc >= 3 ? 0 : 1);
  const hfb::bench::OpenWorkload workload(argv[1]);
  Probe probe(workload.kernel(), {argv + 3, argv + argc});
  probe.graphs();
  probe.allocations();
  probe.transfers();
  probe.events_and_streams();
  probe.two_threads();
  probe.modules(argv[2]);
}
