// The order of work within a stream, between streams, and from many threads.
#include <thread>

#include "tests/device/harness.h"

namespace hfb::device_test {

// Steps do not commute, so any change of order shows. `rounds` makes one slow enough to be overtaken.
__host__ __device__ unsigned stir(unsigned value, unsigned salt, int rounds) {
  for (int i = 0; i < rounds; ++i) value = (value ^ value >> 7) * 31 + salt;
  return value;
}

__global__ void stir_all(unsigned* to, const unsigned* from, unsigned salt, int rounds) {
  to[threadIdx.x] = stir(from[threadIdx.x], salt, rounds);
}

constexpr int kWidth = 64;
constexpr int kSlow = 500;

class Stream {
 public:
  Stream() { CHECK_OK(hipStreamCreateWithFlags(&stream_, hipStreamNonBlocking)); }
  Stream(const Stream&) = delete;
  ~Stream() { CHECK_OK(hipStreamDestroy(stream_)); }
  operator hipStream_t() const { return stream_; }

 private:
  hipStream_t stream_ = nullptr;
};

DEVICE_CASE(Ordering, KernelsCopiesAndFillsOfAStreamRunInOrder) {
  const Buffer<unsigned> a(kWidth, ramp), b(kWidth);
  const Stream stream;
  for (unsigned step = 0; step < 20; ++step) {
    stir_all<<<1, kWidth, 0, stream>>>(b, a, step, step % 2 ? 1 : kSlow);
    CHECK_OK(hipMemcpyAsync(a, b, a.bytes(), hipMemcpyDeviceToDevice, stream));
    CHECK_OK(hipMemsetAsync(b, 0xff, b.bytes(), stream));
  }
  CHECK_OK(hipStreamSynchronize(stream));
  check_each(a.read(), [](unsigned value) {
    for (unsigned step = 0; step < 20; ++step) value = stir(value, step, step % 2 ? 1 : kSlow);
    return value;
  });
  check_each(b.read(), [](int) { return ~0u; });
}

DEVICE_CASE(Ordering, EventsPassWorkBetweenStreams) {
  const Buffer<unsigned> values(kWidth, ramp);
  const Stream streams[2];
  hipEvent_t baton = nullptr;
  CHECK_OK(hipEventCreateWithFlags(&baton, hipEventDisableTiming));
  for (unsigned step = 0; step < 20; ++step) {
    const hipStream_t stream = streams[step % 2];
    CHECK_OK(hipStreamWaitEvent(stream, baton));
    stir_all<<<1, kWidth, 0, stream>>>(values, values, step, step % 2 ? 1 : kSlow);
    CHECK_OK(hipEventRecord(baton, stream));
  }
  CHECK_OK(hipEventSynchronize(baton));
  check_each(values.read(), [](unsigned value) {
    for (unsigned step = 0; step < 20; ++step) value = stir(value, step, step % 2 ? 1 : kSlow);
    return value;
  });
  CHECK_OK(hipEventDestroy(baton));
}

// All threads race to load the module, and then set the arguments of one kernel.
DEVICE_CASE(Ordering, EightThreadsLaunchOneKernelAtOnce) {
  std::vector<std::thread> threads;
  for (unsigned id = 0; id < 8; ++id) {
    threads.emplace_back([id] {
      const Buffer<unsigned> values(kWidth, ramp);
      const Stream own;
      const hipStream_t stream = id % 2 ? own : hipStream_t{};
      for (unsigned step = 0; step < 50; ++step) stir_all<<<1, kWidth, 0, stream>>>(values, values, id * 100 + step, 1);
      CHECK_OK(hipStreamSynchronize(stream));
      check_each(values.read(), [id](unsigned value) {
        for (unsigned step = 0; step < 50; ++step) value = stir(value, id * 100 + step, 1);
        return value;
      });
    });
  }
  for (std::thread& thread : threads) thread.join();
}

}  // namespace hfb::device_test
