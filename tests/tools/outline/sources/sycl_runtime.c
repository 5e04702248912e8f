/* Stands in for the SYCL runtime, and prints each image's text, size and options. */
#include <stdio.h>

#define IMAGE_VERSION 2
#include "../../../runtime/forward/sources/sycl_records.h"

void __sycl_register_lib(const struct Descriptor* descriptor, size_t size) {
  (void)size;
  for (const struct Image* image = descriptor->images; image < descriptor->images + descriptor->count; ++image) {
    printf("%s %d %s, ", image->start, (int)(image->end - image->start), image->compile_options);
  }
}

void __sycl_unregister_lib(const struct Descriptor* descriptor) { (void)descriptor; }
