/* api_files FILE TARGET: prints the file's images and the choice for the target, through the C API alone. */
#include "../../../runtime/programs/sources/check.h"

static char content[1 << 20];
static char copy[1 << 20];

static void check_memory_is_used_in_place(const char* path) {
  FILE* stream = fopen(path, "rb");
  CHECK(stream);
  hfb_file* file = NULL;
  CHECK(hfb_open_memory(content, fread(content, 1, sizeof content, stream), &file) == HFB_OK);
  for (size_t index = 0; index < hfb_image_count(file); ++index) {
    hfb_image image = {sizeof image};
    CHECK(hfb_get_image(file, index, &image) == HFB_OK);
    CHECK(!image.code || image.code == content + image.offset);
  }
  hfb_close_file(file);
  CHECK(fclose(stream) == 0);
}

static void check_structs_can_grow(const hfb_file* file) {
  struct {
    hfb_image image;
    uint64_t later;
  } newer;
  memset(&newer, 0xff, sizeof newer);
  newer.image.struct_size = offsetof(hfb_image, kind);
  CHECK(hfb_get_image(file, 0, &newer.image) == HFB_OK && newer.image.fat_binary == 0 &&
        newer.image.size == UINT64_MAX);
  newer.image.struct_size = sizeof newer;
  CHECK(hfb_get_image(file, 0, &newer.image) == HFB_OK && newer.image.size != UINT64_MAX && newer.later == 0);
}

static void check_misuse_is_explained(hfb_file* file) {
  hfb_image image = {sizeof image};
  hfb_selection selection = {sizeof selection};
  hfb_loaded_image loaded = {sizeof loaded};
  struct {
    hfb_load_options options;
    uint64_t later;
  } newer = {{sizeof newer}, 1};
  CHECK(hfb_get_image(file, 99, &image) == HFB_FAILED && strstr(hfb_last_error(), "has no image 99"));
  CHECK(hfb_get_image(NULL, 0, &image) == HFB_FAILED && hfb_get_image(file, 0, NULL) == HFB_FAILED);
  CHECK(hfb_read_image(file, 0, copy, 1) == HFB_FAILED && strstr(hfb_last_error(), "and the buffer 1"));
  CHECK(hfb_select_image(file, 0, "gfx960", &selection) == HFB_FAILED && strstr(hfb_last_error(), "mean gfx906?"));
  CHECK(hfb_select_image(file, 9, "gfx906", &selection) == HFB_FAILED && strstr(hfb_last_error(), "no fat binary 9"));
  CHECK(hfb_load_image(file, 0, &newer.options, &loaded) == HFB_FAILED && strstr(hfb_last_error(), "does not know"));
  CHECK(hfb_open_file("absent", &file) == HFB_FAILED && !file && strstr(hfb_last_error(), "cannot read absent"));
  hfb_close_file(NULL);
}

int main(int argc, char** argv) {
  hfb_file* file = NULL;
  CHECK(argc == 3 && hfb_open_file(argv[1], &file) == HFB_OK && hfb_fat_binary_count(file) == 1);
  for (size_t index = 0; index < hfb_image_count(file); ++index) {
    hfb_image image = {sizeof image};
    CHECK(hfb_get_image(file, index, &image) == HFB_OK && hfb_read_image(file, index, copy, sizeof copy) == HFB_OK);
    CHECK(!image.code || memcmp(image.code, copy, image.size) == 0);
    printf("%s %s %s %s %.3s\n", image.kind, image.target, image.format, image.code ? "in place" : "compressed",
           copy + 1);
  }
  hfb_selection selection = {sizeof selection};
  CHECK(hfb_select_image(file, 0, argv[2], &selection) == HFB_OK);
  printf("image %d\n%s", selection.image == HFB_NO_IMAGE ? -1 : (int)selection.image, selection.reasons);

  check_memory_is_used_in_place(argv[1]);
  check_structs_can_grow(file);
  check_misuse_is_explained(file);
  hfb_close_file(file);
  return 0;
}
