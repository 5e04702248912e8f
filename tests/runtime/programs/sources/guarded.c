/* One of the files that share a hand-embedded bundle. KERNEL names the kernel that it registers, and ENTRY the function
 * that launches it on a pointer. */
#include "check.h"

#ifndef KERNEL
#define KERNEL "negate"
#define ENTRY launch_negate
#endif

extern const char square_bundle[];
HFB_DEFINE_FAT_BINARY(square, square_bundle)

static char kernel;

/* It runs when a C++ destructor would, and would register the bundle again if the guard were released by then. */
static void use_last(void) { CHECK(HFB_FAT_BINARY(square)); }
__attribute__((constructor)) static void plan_last_use(void) { CHECK(atexit(use_last) == 0); }

void ENTRY(int* values) {
  __hipRegisterFunction(HFB_FAT_BINARY(square), &kernel, NULL, KERNEL, -1, NULL, NULL, NULL, NULL, NULL);
  int count = 1;
  void* arguments[] = {(void*)&values, &count};
  const dim3 one = {1, 1, 1};
  OK(hipLaunchKernel(&kernel, one, one, arguments, 0, NULL));
}
