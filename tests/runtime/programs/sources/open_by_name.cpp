// Opens the library that it is given. It calls its `main` if it has one, and else prints the HIP release behind it.
#include <dlfcn.h>

#include <cstdio>

int main(int argc, char** argv) {
  void* library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : nullptr;
  if (!library) return 1;
  if (auto* its_main = reinterpret_cast<int (*)()>(dlsym(library, "main"))) return its_main();

  int version = 0;
  if (reinterpret_cast<int (*)(int*)>(dlsym(library, "hipRuntimeGetVersion"))(&version) != 0) return 1;
  std::printf("%d on %s", version / 10000000, dlsym(library, "hfb_version") ? "ours" : "another");
  return 0;
}
