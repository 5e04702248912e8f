// The compiler's own registration runs with the bundle unreadable, and ROCr is later given those very pages.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include "prelude.h"

__global__ void answer(int* out) { *out = 42; }

// From a linker script.
extern "C" char bundle_start[], bundle_end[];

static void protect_bundle(int access) { CHECK(mprotect(bundle_start, bundle_end - bundle_start, access) == 0); }

#ifndef __HIP_DEVICE_COMPILE__
__attribute__((constructor(101))) static void before_registration() {
  CHECK(counters().register_calls == 0);
  protect_bundle(PROT_NONE);
}
#endif

static bool has_line_with(const char* path, const char* text) {
  FILE* file = fopen(path, "r");
  bool found = false;
  for (char line[1024]; fgets(line, sizeof line, file);) found |= strstr(line, text) != nullptr;
  fclose(file);
  return found;
}

// ROCr tells debuggers where each code object came from. These are the parts of hsa_ven_amd_loader.h that do so.
struct Handle {
  uint64_t value;
};
using Visitor = int (*)(Handle executable, Handle code_object, void* data);
static struct {
  void* unused[3];
  int (*each_code_object)(Handle executable, Visitor, void* data);
  int (*code_object_info)(Handle code_object, int attribute, void* value);
  void* unused_too;
  int (*each_executable)(int (*)(Handle executable, void* data), void* data);
} loader;

static const char* address_given_to_rocr() {
  constexpr int kLoaderExtension = 0x201, kStorageMemoryBase = 5;
  const auto get_table = reinterpret_cast<int (*)(uint16_t, uint16_t, size_t, void*)>(
      dlsym(dlopen("libhsa-runtime64.so.1", RTLD_LAZY | RTLD_NOLOAD), "hsa_system_get_major_extension_table"));
  CHECK(get_table(kLoaderExtension, 1, sizeof loader, &loader) == 0);
  const char* address = nullptr;
  loader.each_executable(
      [](Handle executable, void* out) {
        return loader.each_code_object(
            executable,
            [](Handle, Handle object, void* out) { return loader.code_object_info(object, kStorageMemoryBase, out); },
            out);
      },
      &address);
  return address;
}

int main() {
  CHECK(counters().register_calls == 1);
  CHECK(!has_line_with("/proc/self/maps", "libhsa-runtime") && has_line_with("/proc/self/status", "Threads:\t1\n"));
  protect_bundle(PROT_READ);

  DeviceArray<int> out;
  answer<<<1, 1>>>(out.data);
  const char* image = address_given_to_rocr();
  CHECK(image > bundle_start && image < bundle_end && reinterpret_cast<uintptr_t>(image) % 4096 == 0);
  CHECK(counters().bytes_mapped > 0);
  printf("%d, %d bytes copied\n", out[0], static_cast<int>(counters().bytes_copied));
}
