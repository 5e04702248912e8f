/* api_hsa FILE: linked with a wrapped square.hip, whose code object FILE is. It takes the handles to ROCr itself. */
#include <hsa/hsa.h>

#include "../../../runtime/programs/sources/check.h"

extern const char negate;

static int remember(const hfb_registration* registration, void* id) {
  printf("%s\n", strrchr(registration->owner, '/') + 1);
  *(const void**)id = registration->id;
  return 0;
}

static int read_offset(const hfb_loaded_image* image) {
  const hsa_agent_t agent = {image->native_device};
  hsa_executable_symbol_t symbol;
  void* address = NULL;
  int value = 0;
  CHECK(hsa_executable_get_symbol_by_name((hsa_executable_t){image->native_module}, "offset", &agent, &symbol) == 0);
  CHECK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS, (void*)&address) == 0);
  CHECK(hsa_memory_copy(&value, address, sizeof value) == 0);
  return value;
}

int main(int argc, char** argv) {
  const void* id = NULL;
  hfb_file* file = NULL;
  hfb_image image = {sizeof image};
  CHECK(argc == 2 && hfb_walk_registered(remember, (void*)&id) == HFB_OK);
  CHECK(hfb_open_registered(id, &file) == HFB_OK && hfb_get_image(file, 0, &image) == HFB_OK);
  CHECK(counters().modules_loaded == 0);

  hfb_loaded_image early = {sizeof early};
  hfb_loaded_image launched = {sizeof launched};
  CHECK(hfb_preload(id, 0, NULL) == HFB_OK && hfb_preload(id, 0, &early) == HFB_OK);
  CHECK(hfb_get_kernel_image(&negate, 0, &launched) == HFB_OK && counters().modules_loaded == 1);
  CHECK(launched.native_module == early.native_module && early.code == image.code && image.page_aligned);
  printf("%s %s %d\n", early.backend, early.target, read_offset(&early));
  CHECK(hfb_preload(id, 1, NULL) == HFB_FAILED && strstr(hfb_last_error(), "has no code for device 1 (gfx1030)"));
  CHECK(hfb_preload(&id, 0, NULL) == HFB_FAILED && strstr(hfb_last_error(), "is not a registered fat binary"));
  hfb_close_file(file);

  hfb_loaded_image own = {sizeof own};
  hfb_loaded_image again = {sizeof again};
  CHECK(hfb_open_file(argv[1], &file) == HFB_OK);
  CHECK(hfb_load_image(file, 0, NULL, &own) == HFB_OK && hfb_load_image(file, 0, NULL, &again) == HFB_OK);
  CHECK(own.native_module == again.native_module && own.native_module != early.native_module);
  CHECK(counters().modules_loaded == 2 && counters().bytes_copied == 0);
  printf("%d\n", read_offset(&own));
  const hfb_load_options second = {sizeof second, 1};
  CHECK(hfb_load_image(file, 0, &second, &own) == HFB_FAILED && strstr(hfb_last_error(), "another processor"));
  hfb_close_file(file);
  return 0;
}
