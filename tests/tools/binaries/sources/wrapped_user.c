/* Uses the symbols of square.hip that `hip-fatbin wrap` defines. ENTRY names the function. */
#include "../../../runtime/programs/sources/check.h"

#ifndef ENTRY
#define ENTRY use_square
#endif

extern const char square, count_launch, offset;
extern int* launches;

/* Sets the offset unless it is 0, and prints 7 * 7 + offset and the managed variable. */
void ENTRY(int new_offset) {
  int* values = NULL;
  int count = 8;
  void* arguments[] = {(void*)&values, &count};
  const dim3 one = {1, 1, 1};
  OK(hipHostMalloc((void**)&values, 8 * sizeof *values, 0));
  if (new_offset) OK(hipMemcpyToSymbol(&offset, &new_offset, sizeof new_offset, 0, hipMemcpyHostToDevice));
  OK(hipLaunchKernel(&square, one, (dim3){8, 1, 1}, arguments, 0, NULL));
  OK(hipLaunchKernel(&count_launch, one, one, NULL, 0, NULL));
  OK(hipDeviceSynchronize());
  printf("%d %d\n", values[7], *launches);
}
