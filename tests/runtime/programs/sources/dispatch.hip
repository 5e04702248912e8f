// What the HSA backend must get right, one scenario at a time.
#include <initializer_list>

#include "prelude.h"

__global__ void accumulate(long* sum, long amount) { *sum += amount; }

struct Page {
  int words[1000];
};
__global__ void accumulate_page(long* sum, Page page) { *sum += page.words[0] + page.words[999]; }

// More launches than the ring has slots, and more arguments than its kernarg memory holds.
static void full_queue() {
  DeviceArray<long> sum;
  for (long amount = 1; amount <= 10000; ++amount) accumulate<<<1, 1>>>(sum.data, amount);
  printf("%ld ", sum[0]);
  Page page{};
  for (int amount = 1; amount <= 1000; ++amount) {
    page.words[0] = page.words[999] = amount;
    accumulate_page<<<1, 1>>>(sum.data, page);
  }
  OK(hipGetLastError());
  printf("%ld\n", sum[0]);
}

__global__ void sizes(unsigned* out) {
  if (threadIdx.x + threadIdx.y + threadIdx.z + blockIdx.x + blockIdx.y + blockIdx.z != 0) return;
  // Version 5 has the block counts, the block size and the dimensions among its hidden arguments.
  const auto* hidden = (const __attribute__((address_space(4))) unsigned*)__builtin_amdgcn_implicitarg_ptr();
  out[0] = hidden[0] * 100 + hidden[1] * 10 + hidden[2];
  out[1] = blockDim.x * 100 + blockDim.y * 10 + blockDim.z;
  out[2] = hidden[16] & 0xffff;
}

static void hidden_arguments() {
  DeviceArray<unsigned> out(3);
  sizes<<<dim3(3, 5, 7), dim3(8, 4, 2)>>>(out.data);
  printf("%u %u %u\n", out[0], out[1], out[2]);
}

__global__ void reverse_on_stack(int* out, int count) {
  volatile int stack[200];
  for (int index = 0; index < count; ++index) stack[index] = index * threadIdx.x;
  out[threadIdx.x] = stack[count - 1 - threadIdx.x];
}

__device__ __attribute__((noinline)) int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__global__ void recurse(int* out, int n) { *out = fibonacci(n); }

static void scratch() {
  DeviceArray<int> out(128);
  reverse_on_stack<<<1, 128>>>(out.data, 200);
  printf("%d ", out[100]);
  OK(hipDeviceSetLimit(hipLimitStackSize, 4096));
  recurse<<<1, 1>>>(out.data, 12);
  printf("%d\n", out[0]);
}

__device__ int per_device = 7;
__managed__ int everywhere = 100;
__global__ void bump(int amount) { everywhere += per_device += amount; }

static void several_gpus() {
  CHECK(everywhere == 100);
  for (int device = 0; device < 2; ++device) {
    OK(hipSetDevice(device));
    bump<<<1, 1>>>(device + 1);
    OK(hipDeviceSynchronize());
    printf("%d %d ", read_symbol(per_device), everywhere);
  }
  printf("in %d loads\n", static_cast<int>(counters().modules_loaded));
}

static void peers() {
  constexpr size_t kCount = 400000;  // several staging blocks
  DeviceArray<long> first(kCount);
  accumulate<<<1, 1>>>(first.data + kCount - 1, 11);
  OK(hipSetDevice(1));
  DeviceArray<long> second(kCount);
  OK(hipMemcpyPeer(second.data, 1, first.data, 0, kCount * sizeof(long)));
  printf("%ld ", second[kCount - 1]);

  int can_access = 0;
  OK(hipDeviceCanAccessPeer(&can_access, 1, 0));
  if (!can_access) return (void)puts(hipGetErrorName(hipDeviceEnablePeerAccess(0, 0)));
  CHECK(hipDeviceDisablePeerAccess(0) == hipErrorPeerAccessNotEnabled);
  OK(hipDeviceEnablePeerAccess(0, 0));
  CHECK(hipDeviceEnablePeerAccess(0, 0) == hipErrorPeerAccessAlreadyEnabled);
  accumulate<<<1, 1>>>(first.data, 22);
  OK(hipDeviceSynchronize());
  OK(hipSetDevice(0));
  DeviceArray<long> later;
  OK(hipSetDevice(1));
  accumulate<<<1, 1>>>(later.data, 33);
  printf("%ld %ld\n", first[0], later[0]);
}

__global__ void trap() { __builtin_trap(); }

// Device 0 fails and stays failed, while the process and device 1 go on.
static void trapping_kernel() {
  trap<<<1, 1>>>();
  const hipError_t error = hipDeviceSynchronize();
  CHECK(hipStreamQuery(nullptr) == error);
  accumulate<<<1, 1>>>(nullptr, 1);
  CHECK(hipGetLastError() == error);
  OK(hipSetDevice(1));
  DeviceArray<long> sum;
  accumulate<<<1, 1>>>(sum.data, 3);
  printf("%s %ld\n", hipGetErrorName(error), sum[0]);
}

// ROCr would not report a second fault, so the other device must fail rather than hang.
static void wild_pointer() {
  static long on_host;
  for (int device = 0; device < 2; ++device) {
    OK(hipSetDevice(device));
    accumulate<<<1, 1>>>(&on_host, 1);
    const hipError_t launched = hipGetLastError();
    printf("%s ", hipGetErrorName(launched ? launched : hipDeviceSynchronize()));
  }
}

__global__ void wait_for_host(volatile int* flag, bool then_trap) {
  while (*flag == 0) {
  }
  if (then_trap) __builtin_trap();
}

static int* lowered_flag() {
  int* flag = nullptr;
  OK(hipHostMalloc(&flag, sizeof *flag));
  *flag = 0;
  return flag;
}

static void waiting_for_a_lost_gpu() {
  int* flag = lowered_flag();
  hipEvent_t never = nullptr;
  OK(hipEventCreate(&never));
  wait_for_host<<<1, 1>>>(flag, true);
  OK(hipEventRecord(never));
  OK(hipSetDevice(1));
  OK(hipStreamWaitEvent(nullptr, never));
  *flag = 1;
  puts(hipGetErrorName(hipDeviceSynchronize()));
}

// A kernel that waits for the host, with a fill behind it, holds up neither copies, nor loads, nor another GPU's frees.
static void independent_work() {
  int* flag = lowered_flag();
  hipStream_t stuck = nullptr;
  OK(hipStreamCreateWithFlags(&stuck, hipStreamNonBlocking));
  DeviceArray<long> behind, beside;
  wait_for_host<<<1, 1, 0, stuck>>>(flag, false);
  OK(hipMemsetAsync(behind.data, 1, 1, stuck));

  accumulate<<<1, 1>>>(beside.data, 2);
  printf("%ld %ld ", beside[0], behind[0]);
  OK(hipSetDevice(1));
  {
    DeviceArray<long> elsewhere;
    accumulate<<<1, 1>>>(elsewhere.data, 3);
    printf("%ld ", elsewhere[0]);
  }
  OK(hipSetDevice(0));
  hfb_loaded_image image = {sizeof image};
  hipModule_t module = nullptr;
  CHECK(hfb_get_kernel_image(reinterpret_cast<const void*>(accumulate), 0, &image) == HFB_OK);
  OK(hipModuleLoadData(&module, image.code));

  *flag = 1;
  OK(hipStreamSynchronize(stuck));
  printf("%ld\n", behind[0]);
}

static void stale_pointer() {
  long* freed = DeviceArray<long>(1 << 20).data;
  long value = 1;
  printf("%s ", hipGetErrorName(hipMemcpy(freed, &value, sizeof value, hipMemcpyHostToDevice)));
  puts(hipGetErrorName(hipMemcpy(&value, freed, sizeof value, hipMemcpyDeviceToHost)));
}

static thread_local long allocations;
#ifndef __HIP_DEVICE_COMPILE__
extern "C" void* __libc_malloc(size_t);
extern "C" void* malloc(size_t size) noexcept { return ++allocations, __libc_malloc(size); }
#endif

static void no_allocation() {
  DeviceArray<long> sum;
  hipStream_t stream = nullptr;
  OK(hipStreamCreate(&stream));
  for (hipStream_t target : {hipStream_t(), stream}) {
    accumulate<<<1, 1, 0, target>>>(sum.data, 1);
    CHECK(allocations > 0);
    long while_launching = 0;
    // In batches, so that no launch has to sleep inside the driver until there is room.
    for (int batch = 0; batch < 10; ++batch) {
      while_launching -= allocations;
      for (int launch = 0; launch < 1000; ++launch) accumulate<<<1, 1, 0, target>>>(sum.data, 1);
      while_launching += allocations;
      OK(hipStreamSynchronize(target));
    }
    printf("%ld ", while_launching);
  }
  printf("%ld\n", sum[0]);
}

int main(int argc, char** argv) {
  SCENARIO(full_queue);
  SCENARIO(hidden_arguments);
  SCENARIO(scratch);
  SCENARIO(several_gpus);
  SCENARIO(peers);
  SCENARIO(trapping_kernel);
  SCENARIO(wild_pointer);
  SCENARIO(waiting_for_a_lost_gpu);
  SCENARIO(independent_work);
  SCENARIO(stale_pointer);
  SCENARIO(no_allocation);
  return 2;
}
