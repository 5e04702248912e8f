/* module_by_hand FILE: a module's managed variable, and a grid that is not a whole number of blocks. */
#include "check.h"

int main(int argc, char** argv) {
  hipModule_t module = NULL;
  hipFunction_t count_launch = NULL;
  hipFunction_t square = NULL;
  int* launches = NULL;
  int* values = NULL;
  CHECK(argc == 2);
  OK(hipModuleLoad(&module, argv[1]));
  CHECK(fopen(argv[1], "w") != NULL); /* as a tuning loop does, which writes each candidate to one path */
  OK(hipModuleGetFunction(&count_launch, module, "count_launch"));
  OK(hipModuleGetFunction(&square, module, "square"));
  OK(hipModuleGetGlobal((void**)&launches, NULL, module, "launches"));
  OK(hipHostMalloc((void**)&values, 8 * sizeof *values, 0));

  *launches += 1;
  values[5] = -1;
  int count = 8;
  void* arguments[] = {(void*)&values, &count};
  OK(hipModuleLaunchKernel(count_launch, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
  OK(hipExtModuleLaunchKernel(square, 5, 1, 1, 4, 1, 1, 0, NULL, arguments, NULL, NULL, NULL, 0));
  OK(hipDeviceSynchronize());
  printf("%d %d %d\n", *launches, values[3], values[5]);
  return 0;
}
