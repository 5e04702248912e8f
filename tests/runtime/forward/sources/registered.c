/* Functions for host.c that go through the C API. Each returns how many images it has printed. */
#include <hsa/hsa.h>
#include <level_zero/ze_api.h>

#include "../../programs/sources/check.h"

struct Walk {
  void (*use)(hfb_file* file, size_t index);
  int images;
};

static int visit(const hfb_registration* registration, void* data) {
  struct Walk* walk = data;
  hfb_file* file = NULL;
  printf("\n%s %s:", registration->kind, strrchr(registration->owner, '/') + 1);
  if (hfb_open_registered(registration->id, &file) != HFB_OK) return printf(" %s", hfb_last_error()), 0;
  for (size_t index = 0; index < hfb_image_count(file); ++index, ++walk->images) {
    hfb_image image = {sizeof image};
    CHECK(hfb_get_image(file, index, &image) == HFB_OK && strcmp(image.kind, registration->kind) == 0);
    printf(" %s %s", image.target, image.format);
    if (walk->use) walk->use(file, index);
  }
  hfb_close_file(file);
  if (walk->use) CHECK(hfb_preload(registration->id, 0, NULL) == HFB_FAILED && strstr(hfb_last_error(), "own runtime"));
  return 0;
}

static int walk_with(void (*use)(hfb_file*, size_t)) {
  struct Walk walk = {use, 0};
  CHECK(hfb_walk_registered(visit, &walk) == HFB_OK);
  putchar('\n');
  return walk.images;
}

static void print_tally(const hfb_loaded_image* image) {
  const hsa_agent_t agent = {image->native_device};
  hsa_executable_symbol_t symbol;
  void* address = NULL;
  int value = 0;
  CHECK(hsa_executable_get_symbol_by_name((hsa_executable_t){image->native_module}, "tally", &agent, &symbol) == 0);
  CHECK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS, (void*)&address) == 0);
  CHECK(hsa_memory_copy(&value, address, sizeof value) == 0);
  printf(" (%d)", value);
}

static void print_kernel(const hfb_loaded_image* image) {
  const ze_kernel_desc_t description = {ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = "_ZTS3add"};
  ze_kernel_properties_t properties = {ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
  ze_kernel_handle_t kernel = NULL;
  CHECK(zeKernelCreate((ze_module_handle_t)image->native_module, &description, &kernel) == ZE_RESULT_SUCCESS);
  CHECK(zeKernelGetProperties(kernel, &properties) == ZE_RESULT_SUCCESS);
  CHECK(zeKernelDestroy(kernel) == ZE_RESULT_SUCCESS);
  printf(" (%u arguments)", properties.numKernelArgs);
}

static void load_image(hfb_file* file, size_t index) {
  hfb_loaded_image image = {sizeof image};
  if (hfb_load_image(file, index, NULL, &image) != HFB_OK) {
    printf(" (%s)", hfb_last_error());
  } else if (strcmp(image.backend, "hsa") == 0) {
    print_tally(&image);
  } else {
    print_kernel(&image);
  }
}

int list(int unused) { return (void)unused, walk_with(NULL); }
int load(int unused) { return (void)unused, walk_with(load_image); }
