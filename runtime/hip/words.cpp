// Having a stream write a word, or wait for one.

#include "runtime/core/words.h"
#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

hipError_t use_words(const char* call, hipStream_t stream, const hipStreamBatchMemOpParams* operations, size_t count,
                     unsigned flags, uint64_t mask = UINT64_MAX) {
  return entry(call, [&](Session& session) -> Status {
    HFB_TRY(const auto target, session.stream(stream));
    HFB_TRY(const UseWords words, checked_words(session, operations, count, flags, mask));
    HFB_CHECK(session.submit(*target, words));
    return {};
  });
}

// The short value is the low half of the long one.
hipError_t wait_value(const char* call, hipStream_t stream, hipStreamBatchMemOpType type, void* pointer, uint64_t value,
                      unsigned condition, uint64_t mask) {
  hipStreamBatchMemOpParams wait{.waitValue = {.operation = type, .address = pointer, .flags = condition}};
  wait.waitValue.value64 = value;
  return use_words(call, stream, &wait, 1, 0, mask);
}

hipError_t write_value(const char* call, hipStream_t stream, hipStreamBatchMemOpType type, void* pointer,
                       uint64_t value) {
  hipStreamBatchMemOpParams write{.writeValue = {.operation = type, .address = pointer}};
  write.writeValue.value64 = value;
  return use_words(call, stream, &write, 1, 0);
}

}  // namespace

hipError_t hipStreamWaitValue32(hipStream_t stream, void* pointer, uint32_t value, unsigned flags, uint32_t mask) {
  return wait_value(__func__, stream, hipStreamMemOpWaitValue32, pointer, value, flags, mask);
}

hipError_t hipStreamWaitValue64(hipStream_t stream, void* pointer, uint64_t value, unsigned flags, uint64_t mask) {
  return wait_value(__func__, stream, hipStreamMemOpWaitValue64, pointer, value, flags, mask);
}

// The flags of these two can only give up the order of earlier writes, and keeping it is always right.
hipError_t hipStreamWriteValue32(hipStream_t stream, void* pointer, uint32_t value, unsigned) {
  return write_value(__func__, stream, hipStreamMemOpWriteValue32, pointer, value);
}

hipError_t hipStreamWriteValue64(hipStream_t stream, void* pointer, uint64_t value, unsigned) {
  return write_value(__func__, stream, hipStreamMemOpWriteValue64, pointer, value);
}

hipError_t hipStreamBatchMemOp(hipStream_t stream, unsigned count, hipStreamBatchMemOpParams* operations,
                               unsigned flags) {
  return use_words(__func__, stream, operations, count, flags);
}
