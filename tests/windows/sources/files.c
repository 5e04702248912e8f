/* The calls that take a path, and one that loads the code of other modules. */
#include "hip/hip_runtime_api.h"
#include "say.h"

EXPORTED void list(const char* path) {
  hfb_file* file = NULL;
  if (hfb_open_file(path, &file) != HFB_OK) {
    say("%s\n", hfb_last_error());
    return;
  }
  for (size_t index = 0; index < hfb_image_count(file); ++index) {
    hfb_image image;
    image.struct_size = sizeof image;
    CHECK(hfb_get_image(file, index, &image) == HFB_OK);
    say("%s%s\n", image.target, image.code ? "" : " (absent)");
  }
  hfb_selection selection;
  selection.struct_size = sizeof selection;
  CHECK(hfb_select_image(file, 0, "gfx906", &selection) == HFB_OK);
  say("gfx906 gets %d\n", (int)selection.image);
  hfb_close_file(file);
}

EXPORTED void load(const char* path) {
  hipModule_t module = NULL;
  if (hipModuleLoad(&module, path) != hipSuccess) say("%s\n", hfb_last_error());
}

static int preload(const hfb_registration* registration, void* unused) {
  (void)unused;
  CHECK(hfb_preload(registration->id, 0, NULL) == HFB_OK);
  return 0;
}

EXPORTED void preload_all(void) { CHECK(hfb_walk_registered(preload, NULL) == HFB_OK); }

#ifdef PRELOADS_ON_LOADING
void recorder_resume(void);

__attribute__((constructor)) static void join_the_load_in_progress(void) {
  recorder_resume();
  preload_all();
}
#endif
