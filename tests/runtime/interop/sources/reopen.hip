// Opens, uses and closes ./libplugin.so 100 times, and prints what has grown over the last 80.
#include <dlfcn.h>
#include <hip_fatbin.h>
#include <malloc.h>

#include <cstdio>
#include <filesystem>

namespace {

struct Usage {
  long heap, files, fat_binaries, driver_objects;
};

Usage measure(const char* driver) {
  hfb_counters counters{sizeof counters};
  hfb_get_counters(&counters);
  const struct mallinfo2 heap = mallinfo2();
  void* library = driver ? dlopen(driver, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  const auto count = library ? reinterpret_cast<long (*)()>(dlsym(library, "ze_cpu_live_objects")) : nullptr;
  return {static_cast<long>(heap.uordblks + heap.hblkhd),
          std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}),
          static_cast<long>(counters.fat_binaries_registered - counters.fat_binaries_unregistered),
          count ? count() : 0};
}

}  // namespace

// The argument names the Level Zero test driver, if that is in use.
int main(int, char** arguments) {
  Usage warm{};
  for (int round = 0; round < 100; ++round) {
    void* plugin = dlopen("./libplugin.so", RTLD_NOW);
    if (!plugin) return std::puts(dlerror()), 1;
    const int result = reinterpret_cast<int (*)(int)>(dlsym(plugin, "compute"))(round);
    if (result != 16 + round) return std::printf("round %d gave %d\n", round, result), 1;
    dlclose(plugin);
    if (dlopen("./libplugin.so", RTLD_NOW | RTLD_NOLOAD)) return std::puts("it is still loaded"), 1;
    if (round == 19) warm = measure(arguments[1]);
  }
  const Usage end = measure(arguments[1]);
  std::printf("files %ld fat binaries %ld objects %ld heap %ld\n", end.files - warm.files, end.fat_binaries,
              end.driver_objects - warm.driver_objects, end.heap - warm.heap);
}
