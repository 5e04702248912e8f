/* Eight processes launch from one large image at once. Prints how many copies of it they hold between them, by the
 * proportional set size of the mapping that it lies in, and how long the slowest took to launch. */
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tests/runtime/programs/sources/check.h"

enum { kRanks = 8, kPage = 4096 };

__asm__(".pushsection .hip_fatbin, \"a\"\n.balign 4096\nfat: .incbin \"fat\"\n.popsection");
extern const char fat[] __attribute__((visibility("hidden")));
__attribute__((section(".hipFatBinSegment"))) static hfb_wrapper wrapper = {HFB_WRAPPER_MAGIC, HFB_WRAPPER_VERSION, fat,
                                                                            NULL};

static char kernel;

typedef struct Results {
  pthread_barrier_t barrier;
  double launch_ms[kRanks];
  double copies[kRanks];
} Results;

static double now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double proportional_bytes_at(const void* address) {
  FILE* maps = fopen("/proc/self/smaps", "r");
  CHECK(maps);
  double kibibytes = 0;
  int is_inside = 0;
  for (char line[kPage]; fgets(line, sizeof line, maps);) {
    char* rest = NULL;
    const uintptr_t start = strtoull(line, &rest, 16);
    if (*rest == '-') is_inside = (uintptr_t)address >= start && (uintptr_t)address < strtoull(rest + 1, NULL, 16);
    if (is_inside && strncmp(line, "Pss:", 4) == 0) kibibytes = strtod(line + 4, NULL);
  }
  fclose(maps);
  return kibibytes * 1024;
}

static void run_rank(Results* results, int rank) {
  int* out = NULL;
  OK(hipHostMalloc((void**)&out, sizeof *out, 0));
  pthread_barrier_wait(&results->barrier);
  const double start = now_ms();
  void* arguments[] = {(void*)&out};
  OK(hipLaunchKernel(&kernel, (dim3){1, 1, 1}, (dim3){1, 1, 1}, arguments, 0, NULL));
  OK(hipDeviceSynchronize());
  results->launch_ms[rank] = now_ms() - start;
  CHECK(*out == LAST_WORD);

  hfb_loaded_image image = {sizeof image};
  CHECK(hfb_get_kernel_image(&kernel, 0, &image) == HFB_OK);
  for (uint64_t at = 0; at < image.size; at += kPage) (void)((const volatile char*)image.code)[at];
  pthread_barrier_wait(&results->barrier);
  results->copies[rank] = proportional_bytes_at(image.code) / (double)image.size;
  pthread_barrier_wait(&results->barrier);
}

int main(void) {
  __hipRegisterFunction(__hipRegisterFatBinary(&wrapper), &kernel, NULL, "last_word", -1, NULL, NULL, NULL, NULL, NULL);
  Results* results = mmap(NULL, sizeof *results, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pthread_barrierattr_t shared;
  pthread_barrierattr_init(&shared);
  pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
  pthread_barrier_init(&results->barrier, &shared, kRanks);

  /* Registration has read nothing, so the children inherit no page of the image. */
  for (int rank = 0; rank < kRanks; ++rank) {
    if (fork() != 0) continue;
    alarm(120); /* in case another rank fails */
    run_rank(results, rank);
    return 0;
  }
  for (int status = 0; wait(&status) > 0;) CHECK(status == 0);

  double copies = 0;
  double slowest = 0;
  for (int rank = 0; rank < kRanks; ++rank) {
    copies += results->copies[rank];
    if (results->launch_ms[rank] > slowest) slowest = results->launch_ms[rank];
  }
  printf("copies %f\nlaunch_ms %f\n", copies, slowest);
  return 0;
}
