/* Launches the kernel of every unit.hip that is linked in. */
#include "check.h"

static void (*launches[100])(int*);
static int unit_count;

void enlist(void (*launch)(int*)) { launches[unit_count++] = launch; }

int main(void) {
  int* sum = NULL;
  OK(hipHostMalloc((void**)&sum, sizeof *sum, 0));
  *sum = 0;
  for (int unit = 0; unit < unit_count; ++unit) launches[unit](sum);
  OK(hipGetLastError());
  OK(hipDeviceSynchronize());
  printf("%d units, sum %d, %d registration, %d load\n", unit_count, *sum, (int)counters().register_calls,
         (int)counters().modules_loaded);
  return 0;
}
