/* Three images behind a descriptor, laid out as DPC++ does. With IN_CONSTANTS they lie among other constants, as its
 * new driver leaves them. It needs no C library, so it builds for any host. */
#ifdef IN_CONSTANTS
#define IMAGE __attribute__((aligned(16)))
#else
#define IMAGE __attribute__((aligned(16), section("__CLANG_OFFLOAD_BUNDLE__sycl-spir64")))
#endif

#define IMAGE_VERSION 2
#include "../../../runtime/forward/sources/sycl_records.h"

struct Extent {
  const char* start;
  size_t size;
};

static const char first[20000] IMAGE = "first";
static const char between[] = "between";
static const char second[9001] IMAGE = "second";
static const char tiny[8] IMAGE = "tiny";

static const struct Image images[] = {
    {2, 4, 0, "spir64", between, "", {0}, first, first + sizeof first},
    {2, 4, 0, "spir64_x86_64", between, "", {0}, second, second + sizeof second},
    {2, 4, 0, "spir64", between, "", {0}, tiny, tiny + sizeof tiny},
};
static const struct Descriptor descriptor = {1, 3, images};

__attribute__((section(".tgtimg")))
const struct Extent extents[] = {{first, sizeof first}, {second, sizeof second}, {tiny, sizeof tiny}};

int main(void) {
  for (int index = 0; index < 3; ++index) {
    const volatile struct Extent* extent = &extents[index];
    const volatile struct Image* image = &images[index];
    if (extent->start != image->start || extent->start + extent->size != image->end) return 1;
  }
  __sycl_register_lib(&descriptor, 0);
  return 0;
}
