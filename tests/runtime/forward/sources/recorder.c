/* In the place of a SYCL runtime, it prints what it is given. */
#include <dlfcn.h>
#include <stdio.h>

#include "sycl_records.h"

static const struct Descriptor* registered[8];
static int count;

static void print(const char* call, const struct Descriptor* descriptor) {
  Dl_info module;
  printf("%s %s %s", NAME, call, dladdr(descriptor, &module) ? "original" : "copy");
  for (int index = 0; descriptor->version == 1 && index < descriptor->count; ++index) {
    const struct Image* image = &descriptor->images[index];
    const int is_reference = *image->start == '_';
    printf(" %s=%.*s", image->target, is_reference ? 0 : (int)(image->end - image->start), image->start);
  }
}

void __sycl_register_lib(const struct Descriptor* descriptor, size_t size) {
  print("adds", descriptor);
  printf(" %zu\n", size);
  registered[count++ % 8] = descriptor;
}

void __sycl_unregister_lib(const struct Descriptor* descriptor) {
  int is_known = 0;
  for (int index = 0; index < 8; ++index) is_known |= registered[index] == descriptor;
  print(is_known ? "removes" : "does not know", descriptor);
  putchar('\n');
}
