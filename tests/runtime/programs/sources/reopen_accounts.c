/* Opens two account libraries, then closes and reopens the first while the second stays. */
#include <dlfcn.h>

#include "check.h"

static void deposit(void* library, const char* account, int amount) {
  CHECK(library != NULL);
  printf("%d ", ((int (*)(int))dlsym(library, account))(amount));
}

int main(void) {
  void* first = dlopen("./libfirst.so", RTLD_NOW);
  void* second = dlopen("./libsecond.so", RTLD_NOW);
  deposit(first, "first", 1);
  deposit(second, "second", 2);
  deposit(first, "first", 10);
  CHECK(dlclose(first) == 0 && counters().fat_binaries_unregistered == 1);
  deposit(second, "second", 20);
  deposit(dlopen("./libfirst.so", RTLD_NOW), "first", 5);
  printf("from %d\n", (int)counters().register_calls);
  return 0;
}
