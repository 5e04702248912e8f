// A process's life around the runtime: start-up order, unloading, forking and exit. One scenario at a time.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <initializer_list>
#include <thread>

#include "prelude.h"

__global__ void set(int* out, int value) { *out = value; }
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
    set<<<1, 1, 0, stream>>>(memory, 1);
    CHECK(hipGetLastError() != hipSuccess);
    int device = -1;
    OK(hipGetDevice(&device));
    printf("%s ", hipGetErrorName(hipStreamSynchronize(stream)));
    OK(hipStreamDestroy(stream));
    OK(hipFree(memory));
    puts("released");
  }
} outermost;

static void early_launch() { printf("%d\n", round_trip(5)); }

static void static_destructors() {
  OK(hipMalloc(&outermost.memory, sizeof(int)));
  OK(hipStreamCreate(&outermost.stream));
  printf("%d ", round_trip(5));
  // This one is newer than the driver, so it can still do real work.
  static const struct Innermost {
    ~Innermost() { printf("%d ", round_trip(6)); }
  } innermost;
}

static void static_destructor_with_work_pending() {
  outermost.memory = pinned_zeros();
  set<<<1, 1>>>(outermost.memory, 1);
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
  SCENARIO(exit_while_a_kernel_runs);
  SCENARIO(exit_from_another_thread);
  SCENARIO(exit_right_after_launching);
  SCENARIO(fork_before_and_after_first_use);
  SCENARIO(unload_with_work_queued);
  return 2;
}
