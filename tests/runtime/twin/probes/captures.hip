// Stream capture, and the calls that are made during one.

#include "probe.h"

namespace {

void ignore_call(void*) {}

hipStream_t new_stream(unsigned flags = hipStreamDefault) {
  hipStream_t stream;
  must(hipStreamCreateWithFlags(&stream, flags));
  return stream;
}

hipEvent_t event_in(hipStream_t stream) {
  hipEvent_t event;
  must(hipEventCreate(&event));
  must(hipEventRecord(event, stream));
  return event;
}

// A capture with one node. It is asked how it ends, and how many nodes it has then.
class Capture {
 public:
  explicit Capture(std::string what, hipStreamCaptureMode mode = hipStreamCaptureModeGlobal,
                   unsigned flags = hipStreamDefault)
      : stream(new_stream(flags)), what_(std::move(what)) {
    must(hipStreamBeginCapture(stream, mode));
    must(hipLaunchHostFunc(stream, ignore_call, nullptr));
  }

  ~Capture() {
    hipGraph_t graph = nullptr;
    const hipError_t ended = hipStreamEndCapture(stream, &graph);
    size_t count = 0;
    if (ended == hipSuccess) must(hipGraphGetNodes(graph, nullptr, &count));
    OBSERVE(hipStreamEndCapture, "after " + what_,
            ended == hipSuccess ? text_of(count) + " nodes" : hipGetErrorName(ended));
  }

  const hipStream_t stream;

 private:
  std::string what_;
};

// In the arguments, `captured` is the capture's stream.
#define DURING(function, what, how, ...)                          \
  do {                                                            \
    const Capture capture{#function " " what, how};               \
    [[maybe_unused]] const hipStream_t captured = capture.stream; \
    PROBE(function, "captured " what, __VA_ARGS__);               \
  } while (false)

void probe_calls_during(const Fixtures& with) {
  constexpr hipStreamCaptureMode kGlobal = hipStreamCaptureModeGlobal, kRelaxed = hipStreamCaptureModeRelaxed;
  Label label{};
  void* arguments[] = {&label};
  const auto* kernel = reinterpret_cast<const void*>(plain);
  DURING(hipLaunchKernel, "in its stream", kGlobal, kernel, 1, 1, arguments, 0, captured);
  DURING(hipModuleLaunchKernel, "in its stream", kGlobal, with.function, 1, 1, 1, 1, 1, 1, 0, captured, arguments,
         nullptr);
  DURING(hipMemcpyAsync, "in its stream", kGlobal, with.pageable, with.device, kSize, hipMemcpyDeviceToHost, captured);
  DURING(hipMemcpy2DAsync, "in its stream", kGlobal, with.device, 64, with.pinned, 64, 16, 4, hipMemcpyHostToDevice,
         captured);
  DURING(hipMemcpyWithStream, "in its stream", kGlobal, with.device, with.pinned, kSize, hipMemcpyHostToDevice,
         captured);
  DURING(hipMemsetAsync, "in its stream", kGlobal, with.device, 0, kSize, captured);
  DURING(hipMallocAsync, "in its stream", kGlobal, out<void*>(), kSize, captured);
  DURING(hipStreamAddCallback, "in its stream", kGlobal, captured, [](hipStream_t, hipError_t, void*) {}, nullptr, 0);
  DURING(hipStreamSynchronize, "in its stream", kRelaxed, captured);
  DURING(hipStreamQuery, "in its stream", kRelaxed, captured);
  DURING(hipStreamBeginCapture, "in its stream", kGlobal, captured, kGlobal);
  DURING(hipStreamWaitEvent, "for an earlier event", kGlobal, captured, with.event, 0);
  DURING(hipEventQuery, "for its event", kRelaxed, event_in(captured));
  DURING(hipEventSynchronize, "for its event", kRelaxed, event_in(captured));
  DURING(hipDeviceSynchronize, "relaxed", kRelaxed);
  DURING(hipStreamSynchronize, "for another stream", kGlobal, with.stream);
  DURING(hipStreamSynchronize, "for another stream, relaxed", kRelaxed, with.stream);
  DURING(hipMalloc, "globally", kGlobal, out<void*>(), kSize);
  DURING(hipMalloc, "for the thread", hipStreamCaptureModeThreadLocal, out<void*>(), kSize);
  DURING(hipMalloc, "relaxed", kRelaxed, out<void*>(), kSize);
  DURING(hipHostMalloc, "globally", kGlobal, out<void*>(), kSize, 0);
  DURING(hipFree, "globally", kGlobal, with.other_device);
  DURING(hipMemcpy, "beside the null stream", kRelaxed, with.device, with.pinned, kSize, hipMemcpyHostToDevice);
  DURING(hipLaunchKernel, "beside the null stream", kRelaxed, kernel, 1, 1, arguments, 0, nullptr);
  DURING(hipStreamIsCapturing, "beside the null stream", kRelaxed, nullptr, out<hipStreamCaptureStatus>());
  DURING(hipStreamIsCapturing, "in its stream", kGlobal, captured, out<hipStreamCaptureStatus>());
  DURING(hipStreamGetCaptureInfo_v2, "in its stream", kGlobal, captured, out<hipStreamCaptureStatus>(), nullptr,
         out<hipGraph_t>(), out<const hipGraphNode_t*>(), out<size_t>());
  DURING(hipStreamUpdateCaptureDependencies, "with none added", kGlobal, captured, nullptr, 0, 0);
  DURING(hipStreamUpdateCaptureDependencies, "with no list", kGlobal, captured, nullptr, 1, 0);
  DURING(hipStreamUpdateCaptureDependencies, "with an unknown flag", kGlobal, captured, nullptr, 0, kUnknownFlag);
  {
    const Capture capture("hipMemcpy beside a non-blocking stream", kRelaxed, hipStreamNonBlocking);
    PROBE(hipMemcpy, "captured in a non-blocking stream", with.device, with.pinned, kSize, hipMemcpyHostToDevice);
  }
}

void probe_branches() {
  const auto fork = [](const char* what, bool joins) {
    const Capture capture(what);
    const hipStream_t branch = new_stream();
    must(hipStreamWaitEvent(branch, event_in(capture.stream), 0));
    for (const hipStream_t stream : {branch, capture.stream}) must(hipLaunchHostFunc(stream, ignore_call, nullptr));
    PROBE(hipStreamEndCapture, std::string("in the branch of ") + what, branch, ignored<hipGraph_t>());
    if (joins) must(hipStreamWaitEvent(capture.stream, event_in(branch), 0));
  };
  fork("a joined fork", true);
  fork("an unjoined fork", false);
}

void probe_beginnings(const Fixtures& with) {
  PROBE(hipStreamBeginCapture, "null stream", nullptr, hipStreamCaptureModeGlobal);
  PROBE(hipStreamBeginCapture, "unknown mode", with.stream, static_cast<hipStreamCaptureMode>(3));
  PROBE(hipStreamEndCapture, "null stream", nullptr, out<hipGraph_t>());
  PROBE(hipStreamEndCapture, "not captured", with.stream, out<hipGraph_t>());
  PROBE(hipStreamEndCapture, "no result", with.stream, nullptr);
  PROBE(hipStreamUpdateCaptureDependencies, "not captured", with.stream, nullptr, 0, 0);
  PROBE(hipStreamBeginCapture_spt, "null stream", nullptr, hipStreamCaptureModeRelaxed);
  PROBE(hipStreamEndCapture_spt, "null stream", nullptr, out<hipGraph_t>());

  hipGraph_t graph;
  must(hipGraphCreate(&graph, 0));
  const auto into = [&](const char* what, hipGraph_t target, const hipGraphEdgeData* data, size_t count) {
    PROBE(hipStreamBeginCaptureToGraph, what, with.stream, target, nullptr, data, count, hipStreamCaptureModeRelaxed);
  };
  into("no graph", nullptr, nullptr, 0);
  into("no list", graph, nullptr, 1);
  into("edge data", graph, ignored<hipGraphEdgeData>(), 0);
  into("ordinary", graph, nullptr, 0);
  PROBE(hipStreamEndCapture, "into a graph", with.stream, out<hipGraph_t>());
}

}  // namespace

void probe_captures() {
  const Fixtures with;
  must(hipEventRecord(with.event, with.stream));
  probe_beginnings(with);
  probe_calls_during(with);
  probe_branches();
}
