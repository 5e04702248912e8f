/* DPC++'s records. VERSION and IMAGE_VERSION come from the command line. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct Image {
  uint16_t version;
  uint8_t kind, format;
  const char *target, *compile_options, *link_options;
#if IMAGE_VERSION < 3
  const char* manifest[2];
#endif
  const char *start, *end;
  const void *entries[2], *properties[2];
};

struct Descriptor {
  uint16_t version, count;
  const struct Image* images;
  const void* entries[2];
};

void __sycl_register_lib(const struct Descriptor* descriptor, size_t size);
void __sycl_unregister_lib(const struct Descriptor* descriptor);
