// Runs a kernel, and says on whose runtime. It is built as a program, and as a plug-in whose `main` another calls.
#include <dlfcn.h>
#include <hip/hip_runtime.h>
#include <link.h>

#include <cstdio>
#include <cstring>

__global__ void answer(int* out) { *out = 42; }

static int print_if_hip(dl_phdr_info* module, size_t, void*) {
  if (const char* name = strstr(module->dlpi_name, "libamdhip64")) printf(" %s", name);
  return 0;
}

int main() {
  int* out = nullptr;
  if (hipHostMalloc(&out, sizeof *out) != hipSuccess) return 1;
  answer<<<1, 1>>>(out);
  if (hipDeviceSynchronize() != hipSuccess) return 1;
  printf("%d on %s", *out, dlsym(RTLD_DEFAULT, "hfb_version") ? "ours" : "another");
  return dl_iterate_phdr(print_if_hip, nullptr);
}
