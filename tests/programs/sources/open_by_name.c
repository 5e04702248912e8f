/* Opens the library that it is given. It calls its `main` if it has one, and else prints the HIP release behind it. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char** argv) {
  void* library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
  if (!library) return 1;
  int (*its_main)(void) = (int (*)(void))dlsym(library, "main");
  if (its_main) return its_main();

  int version = 0;
  if (((int (*)(int*))dlsym(library, "hipRuntimeGetVersion"))(&version) != 0) return 1;
  printf("%d on %s", version / 10000000, dlsym(library, "hfb_version") ? "ours" : "another");
  return 0;
}
