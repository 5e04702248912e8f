// Graphs, captured and built by hand. Most append digits to one number, which then shows what ran and in what order.
#include <fstream>
#include <sstream>

#include "tests/device/streams.h"

namespace hfb::device_test {

__device__ int graph_table[4];

__global__ void add_graph_table(int* values) { values[threadIdx.x] += graph_table[threadIdx.x]; }

namespace {

using Nodes = std::vector<hipGraphNode_t>;

hipGraph_t make_graph() {
  hipGraph_t graph = nullptr;
  CHECK_OK(hipGraphCreate(&graph, 0));
  return graph;
}

hipGraph_t end_capture(hipStream_t stream) {
  hipGraph_t graph = nullptr;
  CHECK_OK(hipStreamEndCapture(stream, &graph));
  return graph;
}

template <class Body>
hipGraph_t capture(hipStream_t stream, Body body) {
  CHECK_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  body();
  CHECK_OK(hipGetLastError());
  return end_capture(stream);
}

hipGraphExec_t instantiate(hipGraph_t graph, unsigned flags = 0) {
  hipGraphExec_t exec = nullptr;
  CHECK_OK(hipGraphInstantiateWithFlags(&exec, graph, flags));
  return exec;
}

void launch_and_wait(hipGraphExec_t exec, hipStream_t stream = nullptr) {
  CHECK_OK(hipGraphLaunch(exec, stream));
  CHECK_OK(hipStreamSynchronize(stream));
}

// What one launch makes of a zero.
int digits_of(hipGraphExec_t exec, int* number) {
  *number = 0;
  launch_and_wait(exec);
  return *number;
}

// The parameters of append_digit, which point into this.
struct Digit {
  Digit(int* number, int digit) : number(number), digit(digit) {}

  int* number;
  int digit;
  void* arguments[2] = {&number, &digit};
  hipKernelNodeParams parameters{dim3(1), nullptr, reinterpret_cast<void*>(append_digit), dim3(1), arguments, 0};
};

hipGraphNode_t add_digit(hipGraph_t graph, const Nodes& after, int* number, int digit) {
  hipGraphNode_t node = nullptr;
  const Digit given(number, digit);
  CHECK_OK(hipGraphAddKernelNode(&node, graph, after.data(), after.size(), &given.parameters));
  return node;
}

Nodes nodes_of(hipGraph_t graph) {
  size_t count = 0;
  CHECK_OK(hipGraphGetNodes(graph, nullptr, &count));
  Nodes nodes(count);
  CHECK_OK(hipGraphGetNodes(graph, nodes.data(), &count));
  return nodes;
}

hipStreamCaptureStatus status_of(hipStream_t stream) {
  hipStreamCaptureStatus status{};
  CHECK_OK(hipStreamIsCapturing(stream, &status));
  return status;
}

void append_nine_on_host(void* number) { *static_cast<int*>(number) = *static_cast<int*>(number) * 10 + 9; }

}  // namespace

DEVICE_CASE(Graphs, CaptureRunsNothingAndEachLaunchRunsAllWithTheCapturedArguments) {
  int* number = pinned_zero();
  const hipStream_t stream = make_stream();
  const hipGraph_t graph = capture(stream, [&] {
    CHECK_EQ(status_of(stream), hipStreamCaptureStatusActive);
    for (int digit = 1; digit <= 2; ++digit) append_digit<<<1, 1, 0, stream>>>(number, digit);
    CHECK_OK(hipLaunchHostFunc(stream, append_nine_on_host, number));
    append_digit<<<1, 1, 0, stream>>>(number, 3);
  });
  CHECK_OK(hipStreamSynchronize(stream));
  CHECK_EQ(*number, 0);
  const hipGraphExec_t exec = instantiate(graph);
  CHECK_OK(hipGraphDestroy(graph));
  CHECK_OK(hipGraphLaunch(exec, stream));
  CHECK_OK(hipGraphLaunch(exec, stream));
  CHECK_OK(hipGraphExecDestroy(exec));
  CHECK_OK(hipStreamSynchronize(stream));
  CHECK_EQ(*number, 12931293);
}

DEVICE_CASE(Graphs, CopiesReadHostMemoryWhenTheirTurnComes) {
  const Buffer<int> values(4);
  std::vector<int> in(4), out(4);
  const hipStream_t stream = make_stream();
  const auto count_up = [](void* data) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    for (int& value : *static_cast<std::vector<int>*>(data)) ++value;
  };
  const hipGraphExec_t exec = instantiate(capture(stream, [&] {
    CHECK_OK(hipMemsetD32Async(values, 5, 4, stream));
    CHECK_OK(hipLaunchHostFunc(stream, count_up, &in));
    CHECK_OK(hipMemcpyToSymbolAsync(graph_table, in.data(), values.bytes(), 0, hipMemcpyHostToDevice, stream));
    add_graph_table<<<1, 4, 0, stream>>>(values);
    CHECK_OK(hipMemcpyAsync(out.data(), values, values.bytes(), hipMemcpyDeviceToHost, stream));
  }));
  for (int round = 1; round <= 2; ++round) {
    launch_and_wait(exec, stream);
    check_each(out, [&](int) { return 5 + round; });
  }
}

DEVICE_CASE(Graphs, EventsForkAndJoinACapture) {
  int* number = pinned_zero();
  const hipStream_t first = make_stream(), second = make_stream(hipStreamNonBlocking);
  const hipGraph_t graph = capture(first, [&] {
    append_digit<<<1, 1, 0, first>>>(number, 1);
    CHECK_OK(hipStreamWaitEvent(second, record(first)));
    CHECK_EQ(status_of(second), hipStreamCaptureStatusActive);
    append_digit<<<1, 1, 0, second>>>(number, 2);
    CHECK_OK(hipLaunchHostFunc(first, [](void*) {}, nullptr));
    CHECK_OK(hipStreamWaitEvent(first, record(second)));
    append_digit<<<1, 1, 0, first>>>(number, 3);
  });
  CHECK_EQ(status_of(second), hipStreamCaptureStatusNone);
  const Nodes nodes = nodes_of(graph);
  CHECK_EQ(nodes.size(), 4);
  size_t count = 0;
  CHECK_OK(hipGraphNodeGetDependentNodes(nodes.front(), nullptr, &count));
  CHECK_EQ(count, 2);
  CHECK_OK(hipGraphNodeGetDependencies(nodes.back(), nullptr, &count));
  CHECK_EQ(count, 2);
  CHECK_EQ(digits_of(instantiate(graph), number), 123);
}

// As RCCL adds to a capture that another library has begun.
DEVICE_CASE(Graphs, NodesCanBeAddedByHandDuringACapture) {
  int* number = pinned_zero();
  const hipStream_t first = make_stream(), second = make_stream();
  const auto add_behind = [&](hipStream_t stream, int digit) {
    hipStreamCaptureStatus status{};
    hipGraph_t graph = nullptr;
    const hipGraphNode_t* last = nullptr;
    size_t count = 0;
    CHECK_OK(hipStreamGetCaptureInfo_v2(stream, &status, nullptr, &graph, &last, &count));
    hipGraphNode_t node = add_digit(graph, Nodes(last, last + count), number, digit);
    CHECK_OK(hipStreamUpdateCaptureDependencies(stream, &node, 1, hipStreamSetCaptureDependencies));
  };
  const hipGraph_t graph = capture(first, [&] {
    append_digit<<<1, 1, 0, first>>>(number, 1);
    add_behind(first, 2);
    CHECK_OK(hipStreamWaitEvent(second, record(first)));
    append_digit<<<1, 1, 0, second>>>(number, 3);
    add_behind(second, 4);
  });
  CHECK_EQ(digits_of(instantiate(graph), number), 1234);
}

DEVICE_CASE(Graphs, ForbiddenCallInvalidatesTheCaptureAndTheStreamWorksAgain) {
  int* number = pinned_zero();
  const hipStream_t stream = make_stream(), other = make_stream();
  const auto invalidates = [&](hipError_t expected, auto call) {
    CHECK_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    append_digit<<<1, 1, 0, stream>>>(number, 1);
    CHECK_STATUS(call(), expected);
    CHECK_EQ(status_of(stream), hipStreamCaptureStatusInvalidated);
    CHECK_STATUS(hipMemsetAsync(number, 1, 4, stream), hipErrorStreamCaptureInvalidated);
    hipGraph_t graph = nullptr;
    CHECK_STATUS(hipStreamEndCapture(stream, &graph), hipErrorStreamCaptureInvalidated);
    CHECK(!graph);
  };
  void* memory = nullptr;
  invalidates(hipErrorStreamCaptureUnsupported, [&] { return hipStreamSynchronize(stream); });
  invalidates(hipErrorStreamCaptureUnsupported, [&] { return hipDeviceSynchronize(); });
  invalidates(hipErrorStreamCaptureUnsupported, [&] { return hipMalloc(&memory, 4); });
  invalidates(hipErrorStreamCaptureImplicit, [&] { return hipMemset(number, 1, 4); });
  invalidates(hipErrorCapturedEvent, [&] { return hipEventQuery(record(stream)); });

  CHECK_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  CHECK_OK(hipStreamWaitEvent(other, record(stream)));
  append_digit<<<1, 1, 0, other>>>(number, 2);
  hipGraph_t graph = nullptr;
  CHECK_STATUS(hipStreamEndCapture(other, &graph), hipErrorStreamCaptureUnmatched);
  CHECK_STATUS(hipStreamEndCapture(stream, &graph), hipErrorStreamCaptureUnjoined);
  append_digit<<<1, 1, 0, other>>>(number, 7);
  CHECK_OK(hipDeviceSynchronize());
  CHECK_EQ(*number, 7);
}

DEVICE_CASE(Graphs, ModeDecidesWhoMayAllocateDuringACapture) {
  const hipStream_t stream = make_stream();
  const auto allocate = [] {
    void* memory = nullptr;
    return hipMalloc(&memory, 4);
  };
  const auto on_another_thread = [](auto call) {
    hipError_t result = hipErrorUnknown;
    std::thread([&] { result = call(); }).join();
    return result;
  };
  hipGraph_t graph = nullptr;
  const auto end = [&] { return hipStreamEndCapture(stream, &graph); };

  CHECK_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed));
  CHECK_OK(allocate());
  CHECK_OK(on_another_thread(end));

  CHECK_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeThreadLocal));
  CHECK_OK(on_another_thread(allocate));
  CHECK_STATUS(on_another_thread(end), hipErrorStreamCaptureWrongThread);
  CHECK_OK(end());

  CHECK_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
  CHECK_OK(hipThreadExchangeStreamCaptureMode(&mode));
  CHECK_OK(allocate());
  CHECK_STATUS(on_another_thread(allocate), hipErrorStreamCaptureUnsupported);
  CHECK_STATUS(end(), hipErrorStreamCaptureInvalidated);
}

DEVICE_CASE(Graphs, EdgesDecideTheOrderAndACloneIsAGraphOfItsOwn) {
  int* number = pinned_zero();
  const hipGraph_t graph = make_graph();
  const Nodes nodes = {add_digit(graph, {}, number, 1), add_digit(graph, {}, number, 2),
                       add_digit(graph, {}, number, 3)};
  CHECK_OK(hipGraphAddDependencies(graph, &nodes[1], &nodes[0], 2));
  CHECK_EQ(digits_of(instantiate(graph), number), 321);

  hipGraph_t clone = nullptr;
  hipGraphNode_t copy = nullptr;
  CHECK_OK(hipGraphClone(&clone, graph));
  CHECK_OK(hipGraphNodeFindInClone(&copy, nodes[2], clone));
  CHECK_OK(hipGraphDestroyNode(copy));
  CHECK_EQ(digits_of(instantiate(clone), number), 21);

  hipGraphExec_t exec = nullptr;
  CHECK_OK(hipGraphAddDependencies(graph, &nodes[0], &nodes[2], 1));
  CHECK_STATUS(hipGraphInstantiateWithFlags(&exec, graph, 0), hipErrorInvalidValue);
  CHECK_OK(hipGraphRemoveDependencies(graph, &nodes[2], &nodes[1], 1));
  CHECK_EQ(digits_of(instantiate(graph), number), 213);
}

DEVICE_CASE(Graphs, ChangesReachOnlyWhatTheyAreMadeIn) {
  int* number = pinned_zero();
  const hipGraph_t graph = make_graph();
  const hipGraphNode_t first = add_digit(graph, {}, number, 1), second = add_digit(graph, {first}, number, 2);
  const hipGraphExec_t exec = instantiate(graph);

  // As llama.cpp once did: it points the node's own list at a new value.
  hipKernelNodeParams parameters{};
  int digit = 0;
  CHECK_OK(hipGraphKernelNodeGetParams(second, &parameters));
  CHECK_EQ(*static_cast<int*>(parameters.kernelParams[1]), 2);
  parameters.kernelParams[1] = &digit;
  for (digit = 3; digit <= 5; ++digit) CHECK_OK(hipGraphKernelNodeSetParams(second, &parameters));
  CHECK_EQ(digits_of(exec, number), 12);

  hipGraphNode_t bad = nullptr;
  hipGraphExecUpdateResult result{};
  CHECK_OK(hipGraphExecUpdate(exec, graph, &bad, &result));
  CHECK_EQ(digits_of(exec, number), 15);

  const Digit seven(number, 7);
  CHECK_OK(hipGraphExecKernelNodeSetParams(exec, first, &seven.parameters));
  CHECK_EQ(digits_of(exec, number), 75);
  CHECK_OK(hipGraphNodeSetEnabled(exec, second, 0));
  CHECK_EQ(digits_of(exec, number), 7);

  add_digit(graph, {second}, number, 3);
  CHECK_STATUS(hipGraphExecUpdate(exec, graph, &bad, &result), hipErrorGraphExecUpdateFailure);
  CHECK_EQ(result, hipGraphExecUpdateErrorTopologyChanged);
  CHECK_EQ(digits_of(exec, number), 7);
  CHECK_EQ(digits_of(instantiate(graph), number), 153);
}

DEVICE_CASE(Graphs, ChildIsACopyThatRunsBetweenItsNeighbours) {
  int* number = pinned_zero();
  const auto two_digits = [&](int first, int second) {
    const hipGraph_t graph = make_graph();
    add_digit(graph, {add_digit(graph, {}, number, first)}, number, second);
    return graph;
  };
  const hipGraph_t graph = make_graph(), child = two_digits(2, 3);
  const hipGraphNode_t last = add_digit(graph, {}, number, 4), first = add_digit(graph, {}, number, 1);
  hipGraphNode_t middle = nullptr, empty = nullptr;
  CHECK_OK(hipGraphAddChildGraphNode(&middle, graph, &first, 1, child));
  CHECK_OK(hipGraphAddEmptyNode(&empty, graph, &middle, 1));
  CHECK_OK(hipGraphAddDependencies(graph, &empty, &last, 1));
  CHECK_OK(hipGraphDestroy(child));
  const hipGraphExec_t exec = instantiate(graph);
  CHECK_EQ(digits_of(exec, number), 1234);
  CHECK_OK(hipGraphExecChildGraphNodeSetParams(exec, middle, two_digits(8, 9)));
  CHECK_EQ(digits_of(exec, number), 1894);

  char path[] = "/tmp/hip-fatbin-dot-XXXXXX";
  CHECK(std::fclose(fdopen(mkstemp(path), "w")) == 0);
  CHECK_OK(hipGraphDebugDotPrint(graph, path, hipGraphDebugDotFlagsVerbose));
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  std::remove(path);
  for (const char* part : {"digraph {", "append_digit(int*, int)\\n1x1x1 threads", "subgraph cluster_", " -> "}) {
    CHECK(text.str().find(part) != std::string::npos);
  }
}

DEVICE_CASE(Graphs, CopyAndFillNodesMoveTheirBytes) {
  const Buffer<int> values(8);
  const std::vector<int> in = {1, 2, 3, 4};
  std::vector<int> out(8), table(2);
  const hipGraph_t graph = make_graph();
  Nodes nodes(5);
  const hipMemsetParams every_other{values, sizeof(int), 4, 2 * sizeof(int), 70, 1};
  CHECK_OK(hipGraphAddMemsetNode(&nodes[0], graph, nullptr, 0, &every_other));
  CHECK_OK(hipGraphAddMemcpyNodeToSymbol(&nodes[1], graph, &nodes[0], 1, HIP_SYMBOL(graph_table), in.data(), 16, 0,
                                         hipMemcpyDefault));
  int* data = values;
  void* arguments[] = {&data};
  hipGraphNodeParams kernel{};
  kernel.type = hipGraphNodeTypeKernel;
  kernel.kernel = {dim3(4), nullptr, reinterpret_cast<void*>(add_graph_table), dim3(1), arguments, 0};
  CHECK_OK(hipGraphAddNode(&nodes[2], graph, &nodes[1], 1, &kernel));
  CHECK_OK(hipGraphAddMemcpyNode1D(&nodes[3], graph, &nodes[2], 1, out.data(), values, values.bytes(),
                                   hipMemcpyDeviceToHost));
  CHECK_OK(hipGraphAddMemcpyNodeFromSymbol(&nodes[4], graph, &nodes[3], 1, table.data(), HIP_SYMBOL(graph_table), 8, 8,
                                           hipMemcpyDefault));
  launch_and_wait(instantiate(graph));
  check_each(out, [](int i) { return (i % 2 == 0 ? 70 : 0) + (i < 4 ? i + 1 : 0); });
  check_each(table, [](int i) { return 3 + i; });
}

DEVICE_CASE(Graphs, EventNodesOrderItWithOtherStreamsAndItsLaunchesNeverOverlap) {
  int* number = pinned_zero();
  const hipStream_t before = make_stream(hipStreamNonBlocking), own = make_stream(hipStreamNonBlocking),
                    second = make_stream(hipStreamNonBlocking), after = make_stream(hipStreamNonBlocking);
  const hipEvent_t start = record(before), end = record(before);
  const hipGraphExec_t exec = instantiate(capture(own, [&] {
    CHECK_OK(hipStreamWaitEvent(own, start, hipEventWaitExternal));
    append_digit<<<1, 1, 0, own>>>(number, 2);
    CHECK_OK(hipEventRecordWithFlags(end, own, hipEventRecordExternal));
  }));
  hold(before);
  append_digit<<<1, 1, 0, before>>>(number, 1);
  CHECK_OK(hipEventRecord(start, before));
  CHECK_OK(hipGraphLaunch(exec, own));
  CHECK_OK(hipEventRecord(start, after));  // so that only the first launch holds the second back
  CHECK_OK(hipGraphLaunch(exec, second));
  CHECK_OK(hipStreamWaitEvent(after, end));
  append_digit<<<1, 1, 0, after>>>(number, 3);
  release_later();
  CHECK_OK(hipStreamSynchronize(after));
  CHECK_EQ(*number, 1223);
}

DEVICE_CASE(Graphs, AllocationsKeepTheirAddressAndShareMemoryInTurn) {
  constexpr size_t kSize = 1 << 20;
  const Buffer<int> results(8);
  const hipStream_t stream = make_stream();
  int* kept = nullptr;
  const hipGraph_t graph = capture(stream, [&] {
    for (int round = 0; round < 8; ++round) {
      int* scratch = nullptr;
      CHECK_OK(hipMallocAsync(&scratch, kSize, stream));
      CHECK_OK(hipMemsetD32Async(scratch, round, 1, stream));
      append_digit<<<1, 1, 0, stream>>>(scratch, 5);
      CHECK_OK(hipMemcpyAsync(results + round, scratch, sizeof(int), hipMemcpyDeviceToDevice, stream));
      CHECK_OK(hipFreeAsync(scratch, stream));
    }
    CHECK_OK(hipMallocAsync(&kept, 256, stream));  // too small to take the others' memory
    CHECK_OK(hipMemsetD32Async(kept, 42, 1, stream));
  });
  const auto reserved = [] {
    uint64_t size = 0;
    CHECK_OK(hipDeviceGetGraphMemAttribute(0, hipGraphMemAttrReservedMemCurrent, &size));
    return size;
  };
  CHECK_EQ(reserved(), kSize + 256);

  hipGraphExec_t exec = instantiate(graph);
  launch_and_wait(exec, stream);
  check_each(results.read(), [](int round) { return round * 10 + 5; });
  CHECK_STATUS(hipGraphLaunch(exec, stream), hipErrorInvalidValue);
  CHECK_STATUS(hipGetLastError(), hipErrorInvalidValue);
  CHECK_OK(hipFree(kept));
  launch_and_wait(exec, stream);
  CHECK_OK(hipGraphExecDestroy(exec));
  exec = instantiate(graph, hipGraphInstantiateFlagAutoFreeOnLaunch);
  launch_and_wait(exec, stream);

  CHECK_OK(hipGraphExecDestroy(exec));
  CHECK_OK(hipGraphDestroy(graph));
  int value = 0;
  CHECK_OK(hipMemcpy(&value, kept, sizeof value, hipMemcpyDeviceToHost));
  CHECK_EQ(value, 42);
  CHECK_OK(hipFree(kept));
  CHECK_EQ(reserved(), 0);
}

DEVICE_CASE(Graphs, NothingRunsIfItsMemoryOrItsKernelIsGone) {
  int* number = pinned_zero();
  void* memory = nullptr;
  CHECK_OK(hipMalloc(&memory, 256));
  const hipStream_t stream = make_stream();
  const hipGraphExec_t exec = instantiate(capture(stream, [&] {
    append_digit<<<1, 1, 0, stream>>>(number, 1);
    CHECK_OK(hipMemsetAsync(memory, 0, 256, stream));
  }));
  CHECK_OK(hipFree(memory));
  CHECK_STATUS(hipGraphLaunch(exec, stream), hipErrorInvalidValue);
  CHECK_OK(hipDeviceSynchronize());
  CHECK_EQ(*number, 0);
  CHECK_OK(hipDeviceReset());
  CHECK_STATUS(hipGraphLaunch(exec, nullptr), hipErrorInvalidDeviceFunction);
  CHECK_OK(hipGraphExecDestroy(exec));
}

DEVICE_CASE(Graphs, UserObjectLastsUntilTheLastLaunchIsDone) {
  int* number = pinned_zero();
  const hipStream_t stream = make_stream();
  const hipGraph_t graph = make_graph();
  add_digit(graph, {}, number, 1);
  hipUserObject_t object = nullptr;
  static std::atomic<int> seen = -1;
  const auto destroy = [](void* data) { seen = *static_cast<int*>(data); };
  CHECK_OK(hipUserObjectCreate(&object, number, destroy, 1, hipUserObjectNoDestructorSync));
  CHECK_OK(hipGraphRetainUserObject(graph, object, 1, hipGraphUserObjectMove));
  const hipGraphExec_t exec = instantiate(graph);
  CHECK_OK(hipGraphDestroy(graph));
  hold(stream);
  CHECK_OK(hipGraphLaunch(exec, stream));
  CHECK_OK(hipGraphExecDestroy(exec));
  release_later();
  while (seen < 0) std::this_thread::yield();  // with no HIP call
  CHECK_EQ(seen.load(), 1);
}

// Its packets and their arguments are more than a hardware queue holds at once.
DEVICE_CASE(Graphs, LongChainOfKernelsCopiesAndFillsRunsInOrderAgainAndAgain) {
  constexpr int kRounds = 400;
  const Buffer<int> number(1), log(kRounds);
  const hipStream_t stream = make_stream();
  CHECK_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  for (int round = 0; round < kRounds; ++round) {
    CHECK_OK(hipMemsetD32Async(number, round, 1, stream));
    append_digit<<<1, 1, 0, stream>>>(number, round % 10);
    CHECK_OK(hipMemcpyAsync(log + round, number, sizeof(int), hipMemcpyDeviceToDevice, stream));
  }
  hipGraph_t graph = nullptr;
  hipGraphExec_t exec = nullptr;
  CHECK_OK(hipStreamEndCapture(stream, &graph));
  CHECK_OK(hipGraphInstantiateWithFlags(&exec, graph, 0));
  for (int launch = 0; launch < 2; ++launch) {
    CHECK_OK(hipMemsetAsync(log, 0, log.bytes(), stream));
    CHECK_OK(hipGraphLaunch(exec, stream));
    check_each(log.read(), [](int round) { return round * 10 + round % 10; });
  }
}

}  // namespace hfb::device_test
