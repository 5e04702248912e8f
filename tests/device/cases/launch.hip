// Indices, the ways to launch, and kernel arguments.
#include "tests/device/harness.h"

namespace hfb::device_test {

__global__ void saxpy(int count, float a, const float* x, float* y) {
  const int i = global_index();
  if (i < count) y[i] += a * x[i];
}

DEVICE_CASE(Launch, SaxpyStopsAtItsCount) {
  const Buffer<float> x(kThreads, ramp), y(kThreads, ramp);
  saxpy<<<kBlocks, kBlockSize>>>(200, 2, x, y);
  check_each(y.read(), [](int i) { return i < 200 ? 3 * i : i; });
}

static __global__ void record_position(unsigned* out) {
  const dim3 size = blockDim;
  const uint3 thread = threadIdx;
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + hipBlockIdx_x;
  const unsigned i = ((block * size.z + thread.z) * size.y + thread.y) * hipBlockDim_x + thread.x;
  out[i] += i + 1000 * gridDim.z;
}

DEVICE_CASE(Launch, EveryThreadOfA3DGridRunsOnce) {
  const Buffer<unsigned> out(2 * 3 * 4 * 5 * 3 * 2);
  record_position<<<dim3(2, 3, 4), dim3(5, 3, 2)>>>(out);
  check_each(out.read(), [](int i) { return i + 4000; });
}

template <class T, int kFactor>
__global__ void __launch_bounds__(kBlockSize, 1) scale(T* values) {
  values[global_index()] *= kFactor;
}

DEVICE_CASE(Launch, MacroAndFunctionFormsLaunchTemplateKernels) {
  const Buffer<long> values(kThreads, ramp);
  hipLaunchKernelGGL(HIP_KERNEL_NAME(scale<long, 3>), kBlocks, kBlockSize, 0, nullptr, values);
  long* pointer = values;
  void* arguments[] = {&pointer};
  CHECK_OK(hipLaunchKernel(scale<long, 5>, kBlocks, kBlockSize, arguments));
  check_each(values.read(), [](int i) { return 15 * i; });
}

DEVICE_CASE(Launch, LambdasCarryTheirCaptures) {
  const int factor = 3;
  double offset = 0.5;
  check_each(on_device<double>([=] __device__(int i) { return i * factor + offset; }),
             [](int i) { return 3 * i + 0.5; });
}

DEVICE_CASE(Launch, SuggestedBlockSizeLaunches) {
  int grid = 0, block = 0, resident = 0;
  hipFuncAttributes attributes;
  CHECK_OK(hipOccupancyMaxPotentialBlockSize(&grid, &block, saxpy, 0, kThreads));
  CHECK_OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&resident, saxpy, block, 0));
  CHECK_OK(hipFuncGetAttributes(&attributes, saxpy));
  CHECK(grid > 0 && resident > 0 && block <= attributes.maxThreadsPerBlock);
  const Buffer<float> x(kThreads, ramp), y(kThreads);
  saxpy<<<(kThreads + block - 1) / block, block>>>(kThreads, 1, x, y);
  check_each(y.read(), ramp);
}

struct Inner {
  short small;
  double large;
};
struct Outer {
  char tag;
  const int* in;
  Inner inner[2];
  int* out;
};
struct __attribute__((packed)) Packed {
  char tag;
  int value;
};
struct __align__(32) Wide {
  int value;
};

__global__ void add_fields(char first, Outer outer, Packed packed, Wide wide, long last) {
  const int fields = outer.tag + static_cast<int>(outer.inner[0].large) + outer.inner[1].small;
  outer.out[global_index()] = outer.in[global_index()] + first + fields + packed.value + wide.value + last;
}

DEVICE_CASE(Arguments, StructsKeepTheirLayout) {
  const Buffer<int> in(kThreads, ramp), out(kThreads);
  add_fields<<<kBlocks, kBlockSize>>>(1, Outer{2, in, {{0, 4}, {8, 0}}, out}, Packed{0, 16}, Wide{32}, 64);
  check_each(out.read(), [](int i) { return i + 127; });
}

// With the other arguments it makes 4 KiB, twice what Intel's compiler takes.
struct Table {
  const int* bias;
  int entries[1016];
};

__global__ void look_up(bool reversed, Table table, short step, int* out) {
  extern __shared__ int found[];
  found[threadIdx.x] = table.entries[threadIdx.x * step] + *table.bias;
  __syncthreads();
  out[threadIdx.x] = found[reversed ? blockDim.x - 1 - threadIdx.x : threadIdx.x];
}

DEVICE_CASE(Arguments, FourKiBArriveAndEachLaunchKeepsItsOwn) {
  constexpr int kLaunches = 5, kLookups = 30, kStep = 35;
  const Buffer<int> bias(1, [](int) { return 7; }), out(kLaunches * kLookups);
  Table table{bias, {}};
  for (int launch = 0; launch < kLaunches; ++launch) {
    for (int i = 0; i < 1016; ++i) table.entries[i] = i * (launch + 1);
    look_up<<<1, kLookups, kLookups * sizeof(int)>>>(true, table, kStep, out + launch * kLookups);
  }
  check_each(out.read(), [](int i) { return (kLookups - 1 - i % kLookups) * kStep * (i / kLookups + 1) + 7; });
}

struct Empty {};

__global__ void encode(bool yes, Empty, bool no, int* out, const int* null) { *out = yes + 2 * no + 4 * !null; }

DEVICE_CASE(Arguments, BoolsEmptyStructsAndNullPointersArrive) {
  const Buffer<int> out(1);
  encode<<<1, 1>>>(true, {}, false, out, nullptr);
  CHECK_EQ(out.read()[0], 5);
}

__global__ void gather(const int* const* rows, int* out) { out[threadIdx.x] = rows[threadIdx.x % 2][threadIdx.x]; }

DEVICE_CASE(Arguments, PointersStoredInABufferCanBeFollowed) {
  const Buffer<int> even(64, ramp), odd(64, [](int i) { return -i; }), out(64);
  const Buffer<const int*> rows(2, [&](int i) { return i == 0 ? even.data() : odd.data(); });
  gather<<<1, 64>>>(rows, out);
  check_each(out.read(), [](int i) { return i % 2 ? -i : i; });
}

}  // namespace hfb::device_test
