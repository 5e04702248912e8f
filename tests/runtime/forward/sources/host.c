/* Does what its arguments say, in order. Like Python, it opens libraries with RTLD_LOCAL.
 *
 *   open FILE, close FILE   a library, which becomes the current one; at first that is the program itself
 *   call NAME AMOUNT        prints the result of one of its functions
 *   mapped TEXT             prints how many of the process's mappings have TEXT in their line */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int count_mappings(const char* text) {
  FILE* maps = fopen("/proc/self/maps", "r");
  int count = 0;
  for (char line[4096]; fgets(line, sizeof line, maps);) count += strstr(line, text) != NULL;
  fclose(maps);
  return count;
}

int main(int argc, char** argv) {
  void* current = dlopen(NULL, RTLD_NOW);
  for (int next = 1; next + 1 < argc; next += 2) {
    const char* verb = argv[next];
    const char* name = argv[next + 1];
    if (strcmp(verb, "open") == 0) {
      current = dlopen(name, RTLD_NOW | RTLD_LOCAL);
      if (!current) return puts(dlerror()), 1;
    } else if (strcmp(verb, "close") == 0) {
      void* library = dlopen(name, RTLD_NOW | RTLD_NOLOAD);
      if (!library || dlclose(library) != 0 || dlclose(library) != 0) return 1;
    } else if (strcmp(verb, "mapped") == 0) {
      printf("%d ", count_mappings(name));
    } else {
      printf("%d ", ((int (*)(int))dlsym(current, name))((int)strtol(argv[++next + 1], NULL, 10)));
    }
  }
  return 0;
}
