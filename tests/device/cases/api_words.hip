// Streams that write a word, or wait for one.
#include "tests/device/streams.h"

namespace hfb::device_test {
namespace {

std::atomic<uint64_t>& signal_word(uint64_t value) {
  void* word = nullptr;
  CHECK_OK(hipExtMallocWithFlags(&word, sizeof(uint64_t), hipMallocSignalMemory));
  return *new (word) std::atomic<uint64_t>(value);
}

void check_stands_still(hipStream_t stream) {
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  CHECK_STATUS(hipStreamQuery(stream), hipErrorNotReady);
}

}  // namespace

DEVICE_CASE(Words, EachConditionHoldsTheStreamUntilTheMaskedWordMeetsIt) {
  struct Case {
    unsigned condition;
    uint64_t value, wrong, right;
  };
  // The mask leaves out the lowest digit.
  constexpr Case kCases[] = {{hipStreamWaitValueGte, 0x21, 0x2f, 0x30},
                             {hipStreamWaitValueEq, 0x20, 0x30, 0x2f},
                             {hipStreamWaitValueAnd, 0x41, 0xbf, 0x40},
                             {hipStreamWaitValueNor, 0x30, 0xc0, 0x8f}};
  int* number = pinned_zero();
  const hipStream_t stream = make_stream();
  for (const int shift : {0, 32}) {
    for (const auto& [condition, value, wrong, right] : kCases) {
      auto& word = signal_word(wrong << shift);
      *number = 0;
      CHECK_OK(shift ? hipStreamWaitValue64(stream, &word, value << shift, condition, uint64_t{0xf0} << shift)
                     : hipStreamWaitValue32(stream, &word, static_cast<uint32_t>(value), condition, 0xf0));
      append_digit<<<1, 1, 0, stream>>>(number, 2);
      check_stands_still(stream);
      *number = 1;
      word = right << shift;
      CHECK_OK(hipStreamSynchronize(stream));
      CHECK_EQ(*number, 12);
    }
  }
}

DEVICE_CASE(Words, WriteFollowsItsStreamsWorkAndReleasesAnotherStream) {
  int* number = pinned_zero();
  auto& word = signal_word(UINT64_MAX);
  const hipStream_t writer = make_stream(), waiter = make_stream();
  CHECK_OK(hipStreamWaitValue32(waiter, &word, 5, hipStreamWaitValueEq));
  append_digit<<<1, 1, 0, waiter>>>(number, 2);
  CHECK_OK(hipStreamWriteValue64(waiter, &word, 0x1122'3344'5566'7788, 0));
  hold(writer);
  append_digit<<<1, 1, 0, writer>>>(number, 1);
  CHECK_OK(hipStreamWriteValue32(writer, &word, 5, 0));
  check_stands_still(waiter);
  released = true;
  CHECK_OK(hipStreamSynchronize(waiter));
  CHECK_EQ(*number, 12);
  CHECK_EQ(word.load(), 0x1122'3344'5566'7788);
}

DEVICE_CASE(Words, BatchIsCapturedAsOneNodeAndDoneAtEachLaunch) {
  auto& word = signal_word(0);
  const Buffer<int> out(3);
  hipStreamBatchMemOpParams operations[2] = {};
  operations[0].waitValue = {hipStreamMemOpWaitValue32, &word, {3}, hipStreamWaitValueGte, nullptr};
  operations[1].writeValue = {hipStreamMemOpWriteValue32, out + 1, {9}, 0, nullptr};
  const hipStream_t stream = make_stream();
  hipGraph_t graph = nullptr;
  hipGraphExec_t exec = nullptr;
  CHECK_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  CHECK_OK(hipStreamBatchMemOp(stream, 2, operations, 0));
  CHECK_OK(hipStreamEndCapture(stream, &graph));
  CHECK_OK(hipGraphInstantiateWithFlags(&exec, graph, 0));
  CHECK_OK(hipGraphLaunch(exec, stream));
  check_stands_still(stream);
  word = 3;
  check_each(out.read(), [](int i) { return i == 1 ? 9 : 0; });

  hipGraphNode_t node = nullptr;
  size_t count = 1;
  hipBatchMemOpNodeParams parameters{};
  CHECK_OK(hipGraphGetNodes(graph, &node, &count));
  CHECK_OK(hipGraphBatchMemOpNodeGetParams(node, &parameters));
  CHECK_EQ(parameters.count, 2);
  parameters.paramArray[1].writeValue.address = out + 2;
  CHECK_OK(hipGraphExecBatchMemOpNodeSetParams(exec, node, &parameters));
  CHECK_OK(hipGraphLaunch(exec, stream));
  check_each(out.read(), [](int i) { return i > 0 ? 9 : 0; });

  // Nothing of a batch is done unless all of it is right.
  operations[0].writeValue = {hipStreamMemOpWriteValue32, out.data(), {1}, 0, nullptr};
  operations[1].writeValue.address = reinterpret_cast<char*>(out.data()) + 1;
  CHECK_STATUS(hipStreamBatchMemOp(stream, 2, operations, 0), hipErrorInvalidValue);
  CHECK_STATUS(hipGetLastError(), hipErrorInvalidValue);
  CHECK_EQ(out.read()[0], 0);
}

}  // namespace hfb::device_test
