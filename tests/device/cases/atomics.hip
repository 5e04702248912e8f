// The atomics, with every thread contending.
#include <numeric>

#include "tests/device/harness.h"

namespace hfb::device_test {

enum Slot { kAdd, kSub, kMin, kMax, kExchange, kExchanged, kCompare, kAnd, kOr, kXor, kSlots };

// Thread i offers i * step. A step above 32 bits shows whether the high word takes part.
template <class T>
__global__ void contend(T* slots, T step) {
  const T mine = static_cast<T>(global_index()) * step;
  atomicAdd(&slots[kAdd], mine);
  atomicSub(&slots[kSub], step);
  atomicMin(&slots[kMin], mine - step);
  atomicMax(&slots[kMax], mine - step);
  atomicAdd_system(&slots[kExchanged], atomicExch(&slots[kExchange], mine));
  for (T seen = 0, old; (old = atomicCAS(&slots[kCompare], seen, seen + step)) != seen;) seen = old;
  if constexpr (std::is_integral_v<T>) {
    atomicAnd(&slots[kAnd], ~mine);
    atomicOr(&slots[kOr], mine);
    atomicXor(&slots[kXor], mine + step);
  }
}

template <class T>
void check_atomics(T step) {
  const Buffer<T> buffer(kSlots, [=](int slot) { return slot == kAnd ? T(-1) : slot == kMin ? step : T(0); });
  contend<<<kBlocks, kBlockSize>>>(buffer.data(), step);
  const std::vector<T> slots = buffer.read();
  const T sum = kThreads * (kThreads - 1) / 2 * step;
  CHECK_EQ(slots[kAdd], sum);
  CHECK_EQ(slots[kSub], 0 - kThreads * step);
  CHECK_EQ(slots[kMin], std::is_signed_v<T> ? 0 - step : 0);
  CHECK_EQ(slots[kMax], std::is_signed_v<T> ? (kThreads - 2) * step : 0 - step);
  CHECK_EQ(slots[kExchanged] + slots[kExchange], sum);
  CHECK_EQ(slots[kCompare], kThreads * step);
  if constexpr (std::is_integral_v<T>) {
    CHECK_EQ(slots[kAnd], ~((kThreads - 1) * step));
    CHECK_EQ(slots[kOr], (kThreads - 1) * step);
    CHECK_EQ(slots[kXor], kThreads * step);
  }
}

DEVICE_CASE(Atomics, Signed32Bits) { check_atomics<int>(1); }
DEVICE_CASE(Atomics, Unsigned32Bits) { check_atomics<unsigned>(2); }
DEVICE_CASE(Atomics, Signed64Bits) { check_atomics<long long>(1ll << 33); }
DEVICE_CASE(Atomics, Unsigned64Bits) { check_atomics<unsigned long long>(1ull << 33); }
DEVICE_CASE(Atomics, Floats) { check_atomics<float>(0.5f); }
DEVICE_CASE(Atomics, Doubles) { check_atomics<double>(0.25); }

template <class T>
void check_safe_and_unsafe() {
  const Buffer<T> buffer(7);
  T* const slots = buffer;
  const auto tickets = on_device<T>([=] __device__(int i) {
    __shared__ T count;
    count = 0;
    __syncthreads();
    unsafeAtomicAdd(&count, 1);
    __syncthreads();
    safeAtomicAdd(&slots[0], count);
    safeAtomicMin(&slots[1], static_cast<T>(-i));
    safeAtomicMax(&slots[2], static_cast<T>(i));
    unsafeAtomicMin(&slots[3], static_cast<T>(-2 * i));
    unsafeAtomicMax(&slots[4], static_cast<T>(2 * i));
    if constexpr (sizeof(T) == sizeof(float)) atomicAddNoRet(&slots[5], 2);
    return unsafeAtomicAdd(&slots[6], 1);
  });
  constexpr int kLast = kThreads - 1;
  const int expected[] = {kThreads * kBlockSize,
                          -kLast,
                          kLast,
                          -2 * kLast,
                          2 * kLast,
                          sizeof(T) == sizeof(float) ? 2 * kThreads : 0,
                          kThreads};
  check_each(buffer.read(), [&](int slot) { return expected[slot]; });
  CHECK_EQ(std::accumulate(tickets.begin(), tickets.end(), T{}), kThreads * kLast / 2);
}

DEVICE_CASE(Atomics, SafeAndUnsafeForms) {
  check_safe_and_unsafe<float>();
  check_safe_and_unsafe<double>();
}

__global__ void count_in_halves(unsigned short* counters) {
  const int which = global_index() % 2;
  for (unsigned short seen = 0, old; (old = atomicCAS(&counters[1 + which], seen, seen + 1 + 200 * which)) != seen;)
    seen = old;
}

DEVICE_CASE(Atomics, CompareAndSwapOf16BitsLeavesItsNeighbours) {
  const Buffer<unsigned short> counters(4, [](int) { return 7; });
  count_in_halves<<<2, 32>>>(counters);
  check_each(counters.read(), [](int i) { return 7 + (i == 1 ? 32 : i == 2 ? 32 * 201 : 0); });
}

__global__ void count_around(unsigned* counters) {
  atomicInc(&counters[0], 9);
  atomicDec(&counters[1], 9);
}

DEVICE_CASE(Atomics, IncrementAndDecrementWrapAtTheLimit) {
  const Buffer<unsigned> counters(2);
  count_around<<<1, 23>>>(counters);
  check_each(counters.read(), [](int i) { return i == 0 ? 3 : 7; });
}

DEVICE_CASE(Atomics, WorkOnSharedMemory) {
  const auto results = on_device<float>([] __device__(int i) {
    __shared__ int largest;
    __shared__ float sum;
    if (threadIdx.x == 0) largest = 0, sum = 0;
    __syncthreads();
    atomicMax_block(&largest, i);
    atomicAdd(&sum, 0.25f);
    __syncthreads();
    return static_cast<float>(largest) + sum;
  });
  check_each(results, [](int i) { return (i | (kBlockSize - 1)) + kBlockSize / 4; });
}

}  // namespace hfb::device_test
