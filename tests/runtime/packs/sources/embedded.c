/* Embeds the file `fat` as a fat binary of square.hip. With -DKPACK_MODULE=N it is a kpack reference. */
#include "tests/runtime/programs/sources/check.h"

__asm__(".pushsection .rodata\n.balign 4096\nfat: .incbin \"fat\"\n.popsection");
extern const char fat[] __attribute__((visibility("hidden")));

#ifdef KPACK_MODULE
static const hfb_wrapper wrapper = {0x4b504948, 1, fat, (const void*)KPACK_MODULE};
#else
static const hfb_wrapper wrapper = {HFB_WRAPPER_MAGIC, HFB_WRAPPER_VERSION, fat, NULL};
#endif

static char square;
static char negate;

__attribute__((constructor)) static void register_kernels(void) {
  void** handle = __hipRegisterFatBinary(&wrapper);
  __hipRegisterFunction(handle, &square, NULL, "square", -1, NULL, NULL, NULL, NULL, NULL);
  __hipRegisterFunction(handle, &negate, NULL, "negate", -1, NULL, NULL, NULL, NULL, NULL);
}

/* Prints -7, from a second kernel of the same image. */
void launch_another(void) {
  int* value = NULL;
  OK(hipHostMalloc((void**)&value, sizeof *value, 0));
  *value = 7;
  void* arguments[] = {(void*)&value};
  OK(hipLaunchKernel(&negate, (dim3){1, 1, 1}, (dim3){1, 1, 1}, arguments, 0, NULL));
  OK(hipDeviceSynchronize());
  printf("%d\n", *value);
}

/* The permissions, inode and file name of the mapping at an address. */
static void print_mapping(const void* address) {
  FILE* maps = fopen("/proc/self/maps", "r");
  CHECK(maps);
  for (char line[4096]; fgets(line, sizeof line, maps);) {
    char* rest = NULL;
    const uintptr_t start = strtoull(line, &rest, 16);
    if ((uintptr_t)address < start || (uintptr_t)address >= strtoull(rest + 1, &rest, 16)) continue;
    char inode[32];
    CHECK(sscanf(rest, "%*s %*s %*s %31s", inode) == 1);
    const char* name = strrchr(line, '/');
    printf("%.4s %s %s", rest + 1, inode, name ? name + 1 : "private\n");
  }
  fclose(maps);
}

/* Prints the result, the target, whether the image was copied, and where it lies. */
void launch(void) {
  int* values = NULL;
  int count = 8;
  OK(hipHostMalloc((void**)&values, 8 * sizeof *values, 0));
  void* arguments[] = {(void*)&values, &count};
  const hipError_t launched = hipLaunchKernel(&square, (dim3){2, 1, 1}, (dim3){4, 1, 1}, arguments, 0, NULL);
  OK(hipDeviceSynchronize());
  if (launched != hipSuccess) {
    puts(hipGetErrorName(launched));
    return;
  }
  hfb_loaded_image image = {sizeof image};
  CHECK(hfb_get_kernel_image(&square, 0, &image) == HFB_OK);
  printf("%d from %s, %s%s, ", values[7], image.target, counters().bytes_copied ? "copied" : "mapped",
         (uintptr_t)image.code % 4096 ? " unaligned" : "");
  print_mapping(image.code);

  /* The C API finds the same bytes. */
  hfb_file* file = NULL;
  hfb_selection chosen = {sizeof chosen};
  char* copy = malloc(image.size);
  CHECK(hfb_open_registered(&wrapper, &file) == HFB_OK);
  CHECK(hfb_select_image(file, 0, "gfx906:sramecc-:xnack-", &chosen) == HFB_OK);
  if (hfb_read_image(file, chosen.image, copy, image.size) != HFB_OK)
    puts("the C API cannot read it");
  else
    CHECK(memcmp(copy, image.code, image.size) == 0);
  hfb_close_file(file);
  free(copy);
}
