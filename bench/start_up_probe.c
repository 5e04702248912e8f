/* start_up_probe RUNTIME LIBRARY launch|register: one sample of each step, printed as lines of "name value". */

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "hip/hip_runtime_api.h"

enum {
  kOtherModules = 9,
  kBatches = 101,
  kBatchSize = 500, /* fits every runtime's queue, so that no batch waits for room */
  kPhilox = 404,
};

static void* runtime;
static void* library;

static void need(int condition, const char* what) {
  if (condition) return;
  fprintf(stderr, "failed: %s\n", what);
  exit(1);
}

static void* open_library(const char* name, int scope) {
  void* handle = dlopen(name, RTLD_LAZY | scope);
  if (!handle) need(0, dlerror());
  return handle;
}

#define HIP(function) ((__typeof__(&function))dlsym(runtime, #function))

static double now_ms(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static double private_mib(void) {
  static const char kField[] = "Private_Dirty:";
  FILE* file = fopen("/proc/self/smaps_rollup", "r");
  need(file != NULL, "reading smaps_rollup");
  double kib = 0;
  for (char line[256]; fgets(line, sizeof line, file);) {
    if (strncmp(line, kField, strlen(kField)) == 0) kib = strtod(line + strlen(kField), NULL);
  }
  fclose(file);
  return kib / 1024;
}

static int compare(const void* left, const void* right) {
  return (*(const double*)left > *(const double*)right) - (*(const double*)left < *(const double*)right);
}

static double median(double* values, size_t count) {
  qsort(values, count, sizeof *values, compare);
  return values[count / 2];
}

/* Returns the time for one. */
static double launch(const void* kernel, int count) {
  __typeof__(&hipLaunchKernel) launch_kernel = HIP(hipLaunchKernel);
  int n = 0;
  float a = 2;
  float* x = NULL;
  void* arguments[] = {&n, &a, (void*)&x, (void*)&x};
  const double start = now_ms();
  for (int index = 0; index < count; ++index) {
    need(launch_kernel(kernel, (dim3){4, 1, 1}, (dim3){256, 1, 1}, arguments, 0, NULL) == hipSuccess, "a launch");
  }
  return (now_ms() - start) / count;
}

static void synchronize(void) { need(HIP(hipDeviceSynchronize)() == hipSuccess, "synchronising"); }

static void launch_generated(const void* (*first_kernel_of)(int)) {
  const double start = now_ms();
  need(HIP(hipInit)(0) == hipSuccess, "hipInit");
  launch(first_kernel_of(0), 1);
  printf("first_launch_ms %f\n", now_ms() - start);

  double times[kBatches];
  for (int index = 0; index < kOtherModules; ++index) times[index] = launch(first_kernel_of(index + 1), 1);
  printf("next_module_ms %f\n", median(times, kOtherModules));

  for (int index = 0; index < kBatches; ++index) {
    synchronize();
    times[index] = launch(first_kernel_of(0), kBatchSize);
  }
  printf("launch_us %f\n", median(times, kBatches) * 1e3);
}

static void launch_rocrand(void) {
  int (*create)(void**, int) = (int (*)(void**, int))dlsym(library, "rocrand_create_generator");
  int (*generate)(void*, void*, size_t) = (int (*)(void*, void*, size_t))dlsym(library, "rocrand_generate");
  void* numbers = NULL;
  void* generator = NULL;
  const double start = now_ms();
  need(HIP(hipMalloc)(&numbers, 4096) == hipSuccess, "hipMalloc");
  need(create(&generator, kPhilox) == 0 && generate(generator, numbers, 1024) == 0, "generating");
  printf("first_launch_ms %f\n", now_ms() - start);
}

int main(int argc, char** argv) {
  need(argc == 4, "three arguments");
  double start = now_ms();
  runtime = open_library(argv[1], RTLD_GLOBAL);
  printf("load_ms %f\n", now_ms() - start);

  const double memory = private_mib();
  start = now_ms();
  library = open_library(argv[2], RTLD_LOCAL);
  printf("register_ms %f\n", now_ms() - start);
  printf("register_mib %f\n", private_mib() - memory);

  if (strcmp(argv[3], "launch") == 0) {
    const void* (*first_kernel_of)(int) = (const void* (*)(int))dlsym(library, "first_kernel_of");
    first_kernel_of ? launch_generated(first_kernel_of) : launch_rocrand();
    synchronize();
    printf("total_mib %f\n", private_mib());
  }

  start = now_ms();
  need(dlclose(library) == 0, "dlclose");
  printf("unregister_ms %f\n", now_ms() - start);
  return 0;
}
