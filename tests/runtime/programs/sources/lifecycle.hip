// A process's life around the runtime: start-up order, unloading, forking and exit. One scenario at a time.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <initializer_list>
#include <thread>

#include "prelude.h"

__global__ void set(int* out, int value) { *out = value; }
__global__ void twice(int* value) { *value *= 2; }
__global__ void spin(volatile int* flag) {
  for (flag[1] = 1; flag[0] == 0;) {
  }
}

static int* pinned_zeros() {
  int* values = nullptr;
  OK(hipHostMalloc(&values, 2 * sizeof(int)));
  values[0] = values[1] = 0;
  return values;
}

static int round_trip(int value) {
  DeviceArray<int> out;
  set<<<1, 1>>>(out.data, value);
  OK(hipGetLastError());
  return out[0];
}

// Its constructor runs before this file is registered, and its destructor after it is unregistered.
static struct Outermost {
  int* memory = nullptr;
  hipStream_t stream = nullptr;

  Outermost() {
    if (!getenv("LAUNCH_EARLY")) return;
    set<<<1, 1>>>(pinned_zeros(), 1);
    printf("%s ", hipGetErrorName(hipGetLastError()));
  }

  ~Outermost() {
    if (!memory) return;
    // Nothing has launched this kernel before.
    twice<<<1, 1, 0, stream>>>(memory);
    const hipError_t launched = hipGetLastError();
    const hipError_t waited = hipStreamSynchronize(stream);
    if (launched != hipSuccess || waited != hipSuccess) {
      puts("lost");
      return;
    }
    int value = 0;
    OK(hipMemcpy(&value, memory, sizeof value, hipMemcpyDefault));
    if (stream) OK(hipStreamDestroy(stream));
    OK(hipFree(memory));
    printf("%d released\n", value);
  }
} outermost;

static void early_launch() { printf("%d\n", round_trip(5)); }

static void static_destructors() {
  OK(hipMalloc(&outermost.memory, sizeof(int)));
  OK(hipStreamCreate(&outermost.stream));
  printf("%d ", round_trip(5));
  set<<<1, 1, 0, outermost.stream>>>(outermost.memory, 7);
  // This one is newer than the driver.
  static const struct Innermost {
    ~Innermost() { printf("%d ", round_trip(6)); }
  } innermost;
}

static void static_destructor_with_work_pending() {
  outermost.memory = pinned_zeros();
  set<<<1, 1>>>(outermost.memory, 1);
}

// Each handler is older than the driver, and has it compile and load something new.
static void handlers_load_new_code() {
  static int* total = nullptr;
  atexit([] { printf("%d\n", round_trip(*total)); });
  atexit([] {
    void* library = dlopen("./libones.so", RTLD_NOW);
    CHECK(library);
    hipStream_t urgent = nullptr;
    OK(hipStreamCreateWithPriority(&urgent, hipStreamDefault, -1));
    const void* kernel = reinterpret_cast<const void* (*)(int*, int)>(dlsym(library, "enqueue"))(total, 8);
    OK(hipDeviceSynchronize());
    CHECK(dlclose(library) == 0);
    void* arguments[] = {&total};
    CHECK(hipLaunchKernel(kernel, 1, 1, arguments, 0, urgent) == hipErrorInvalidDeviceFunction);
    (void)hipGetLastError();
  });
  total = pinned_zeros();
}

static void handler_sees_its_threads_state() {
  atexit([] {
    int device = -1;
    printf("%s ", hipGetErrorName(hipGetLastError()));
    OK(hipGetDevice(&device));
    printf("%d\n", device);
  });
  OK(hipSetDevice(1));
  CHECK(hipSetDevice(2) != hipSuccess);
}

static void static_destructor_on_another_threads_exit() {
  std::thread([] { static_destructor_with_work_pending(), exit(0); }).join();
}

static void static_destructor_after_a_fault() {
  outermost.memory = pinned_zeros();
  set<<<1, 1>>>(nullptr, 1);
}

static void exit_while_a_kernel_runs() {
  volatile int* flag = pinned_zeros();
  spin<<<1, 1>>>(flag);
  OK(hipGetLastError());
  while (flag[1] == 0) usleep(1000);
  puts("leaving");
}

static void exit_from_another_thread() {
  std::thread([] { exit_while_a_kernel_runs(), exit(0); }).join();
}

static void exit_right_after_launching() {
  set<<<1, 1>>>(pinned_zeros(), 1);
  puts(hipGetErrorName(hipGetLastError()));
}

static void in_child(void (*body)()) {
  fflush(stdout);
  const pid_t child = fork();
  if (child == 0) body(), exit(0);
  int status = -1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void fork_before_and_after_first_use() {
  in_child([] { printf("%d ", round_trip(1)); });
  printf("%d ", round_trip(2));
  in_child([] {
    set<<<1, 1>>>(nullptr, 3);
    printf("%s ", hipGetErrorName(hipGetLastError()));
  });
  printf("%d\n", round_trip(4));
}

static void unload_with_work_queued() {
  int* total = pinned_zeros();
  for (const char* name : {"./libones.so", "./libhundreds.so"}) {
    void* library = dlopen(name, RTLD_NOW);
    CHECK(library);
    const void* kernel = reinterpret_cast<const void* (*)(int*, int)>(dlsym(library, "enqueue"))(total, 50);
    CHECK(dlclose(library) == 0);
    void* arguments[] = {&total};
    CHECK(hipLaunchKernel(kernel, 1, 1, arguments) == hipErrorInvalidDeviceFunction);
    (void)hipGetLastError();
  }
  OK(hipDeviceSynchronize());
  printf("%d\n", *total);
}

int main(int argc, char** argv) {
  SCENARIO(early_launch);
  SCENARIO(static_destructors);
  SCENARIO(static_destructor_with_work_pending);
  SCENARIO(handlers_load_new_code);
  SCENARIO(handler_sees_its_threads_state);
  SCENARIO(static_destructor_on_another_threads_exit);
  SCENARIO(static_destructor_after_a_fault);
  SCENARIO(exit_while_a_kernel_runs);
  SCENARIO(exit_from_another_thread);
  SCENARIO(exit_right_after_launching);
  SCENARIO(fork_before_and_after_first_use);
  SCENARIO(unload_with_work_queued);
  return 2;
}
