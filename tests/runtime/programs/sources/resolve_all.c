/* resolve_all LIBRARY NAME@@NODE...: prints each name that the loader or hipGetProcAddress does not find. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "hip/hip_runtime_api.h"

int main(int argc, char** argv) {
  void* library = dlopen(argv[1], RTLD_NOW);
  if (!library) return 1;
  __typeof__(hipGetProcAddress)* look_up = dlsym(library, "hipGetProcAddress");
  for (int i = 2; i < argc; ++i) {
    const char* name = strtok(argv[i], "@");
    void* function = NULL;
    if (!dlvsym(library, name, strtok(NULL, "@"))) printf("%s has another node\n", name);
    if (!dlsym(library, name)) printf("%s is not exported\n", name);
    if (look_up(name, &function, 702, 0, NULL) != hipSuccess || !function) printf("%s cannot be looked up\n", name);
  }
  return 0;
}
