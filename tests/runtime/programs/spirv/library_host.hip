// Opens a library, launches one of its kernels, and closes it again without waiting.
#include <dlfcn.h>
#include <hip/hip_runtime.h>
#include <hip_fatbin.h>

#include <cstdio>
#include <vector>

static std::vector<void (*)(int*)> launchers;

extern "C" void add_launcher(void (*launch)(int*)) { launchers.push_back(launch); }

int main(int, char** argv) {
  void* library = dlopen(argv[1], RTLD_NOW);
  if (!library) return std::fprintf(stderr, "%s\n", dlerror()), 1;
  int* out = nullptr;
  if (hipHostMalloc(&out, sizeof *out) != hipSuccess) return 1;
  launchers[launchers.size() / 2](out);
  dlclose(library);
  hfb_counters counters{sizeof counters};
  if (hipDeviceSynchronize() != hipSuccess || hfb_get_counters(&counters) != HFB_OK) return 1;
  std::printf("unregistered %d, built %d, result %d\n", static_cast<int>(counters.fat_binaries_unregistered),
              static_cast<int>(counters.modules_built), *out);
}
