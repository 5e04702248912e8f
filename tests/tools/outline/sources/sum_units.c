/* Launches the kernel of every unit.hip that is linked in, and prints their sum. */
#include <hip/hip_runtime_api.h>
#include <stdio.h>

static void (*launches[10])(int*);
static int unit_count;

void enlist(void (*launch)(int*)) { launches[unit_count++] = launch; }

int main(void) {
  int* sum = NULL;
  if (hipHostMalloc((void**)&sum, sizeof *sum, 0) != hipSuccess) return 1;
  *sum = 0;
  for (int unit = 0; unit < unit_count; ++unit) launches[unit](sum);
  if (hipGetLastError() != hipSuccess || hipDeviceSynchronize() != hipSuccess) return 1;
  printf("%d\n", *sum);
  return 0;
}
