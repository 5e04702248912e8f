/* Opens two libraries that each link the same wrapped object, and closes one. */
#include <dlfcn.h>

#include "../../../runtime/programs/sources/check.h"

static void use(void* library, int offset) {
  CHECK(library);
  ((void (*)(int))dlsym(library, "use_square"))(offset);
}

int main(void) {
  void* first = dlopen("./libfirst.so", RTLD_NOW | RTLD_GLOBAL);
  void* second = dlopen("./libsecond.so", RTLD_NOW | RTLD_GLOBAL);
  CHECK(counters().register_calls == 2 && counters().modules_loaded == 0);
  use(first, 100);
  use(second, 0);
  CHECK(dlclose(first) == 0 && counters().fat_binaries_unregistered == 1);
  use(second, 0);
  return 0;
}
