/* load_each FILE...: prints y for each file that the runtime loads, and n for each that it refuses. */
#include "../../../runtime/programs/sources/check.h"

int main(int argc, char** argv) {
  for (int index = 1; index < argc; ++index) {
    hipModule_t module = NULL;
    putchar(hipModuleLoad(&module, argv[index]) == hipSuccess ? 'y' : 'n');
  }
  return 0;
}
