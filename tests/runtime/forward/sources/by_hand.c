/* Registers three SYCL images as DPC++ would: the files "dropped", "outlined" and "embedded". */
#include "embed.h"
#include "sycl_records.h"

#define IMAGE(name) {IMAGE_VERSION, 4, 0, #name, .start = name, .end = name##_end}

EMBED(dropped)
EMBED(outlined)
EMBED(embedded)

static const struct Image images[] = {IMAGE(dropped), IMAGE(outlined), IMAGE(embedded)};
static const struct Descriptor descriptor = {VERSION, 3, images};

__attribute__((constructor)) static void add(void) { __sycl_register_lib(&descriptor, 7); }
__attribute__((destructor)) static void take_away(void) { __sycl_unregister_lib(&descriptor); }
