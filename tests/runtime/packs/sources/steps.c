/* Carries out its arguments in order: launch, launch_another, open LIBRARY, cd FOLDER, mv FROM TO, truncate FILE,
 * module FILE. */
#include <dlfcn.h>
#include <unistd.h>

#include "tests/runtime/programs/sources/check.h"

int main(int argc, char** argv) {
  void* library = dlopen(NULL, RTLD_NOW);
  for (char** word = argv + 1; word < argv + argc; ++word) {
    if (strcmp(*word, "open") == 0) {
      CHECK((library = dlopen(*++word, RTLD_NOW)) != NULL);
    } else if (strcmp(*word, "cd") == 0) {
      CHECK(chdir(*++word) == 0);
    } else if (strcmp(*word, "mv") == 0) {
      CHECK(rename(word[1], word[2]) == 0);
      word += 2;
    } else if (strcmp(*word, "truncate") == 0) {
      CHECK(truncate(*++word, 0) == 0);
    } else if (strcmp(*word, "module") == 0) {
      hipModule_t module = NULL;
      hipFunction_t square = NULL;
      OK(hipModuleLoad(&module, *++word));
      puts(hipGetErrorName(hipModuleGetFunction(&square, module, "square")));
    } else {
      ((void (*)(void))dlsym(library, *word))();
    }
  }
  return 0;
}
