/* by_hand FILE SHIFT: registers the file's bytes as a fat binary that lies SHIFT bytes into a page, and launches from
 * it. The pages are unreadable until the launch. Prints the outcome and what the runtime did with the image. */
#include <sys/mman.h>

#include "check.h"

static char square;

int main(int argc, char** argv) {
  enum { kRoom = 1 << 20 };
  CHECK(argc == 3);
  char* pages = mmap(NULL, (size_t)2 * kRoom, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char* bundle = pages + atoi(argv[2]);
  FILE* file = fopen(argv[1], "rb");
  CHECK(file && fread(bundle, 1, kRoom / 2, file) > 0);
  CHECK(mprotect(pages, (size_t)2 * kRoom, PROT_NONE) == 0);

  int* values = NULL;
  OK(hipHostMalloc((void**)&values, 8 * sizeof *values, 0));
  static hfb_wrapper wrapper = {HFB_WRAPPER_MAGIC, HFB_WRAPPER_VERSION};
  wrapper.binary = bundle;
  void** handle = __hipRegisterFatBinary(&wrapper);
  __hipRegisterFunction(handle, &square, NULL, "square", -1, NULL, NULL, NULL, NULL, NULL);
  CHECK(mprotect(pages, kRoom, PROT_READ) == 0);

  int count = 8;
  void* arguments[] = {(void*)&values, &count};
  const hipError_t launched = hipLaunchKernel(&square, (dim3){2, 1, 1}, (dim3){4, 1, 1}, arguments, 0, NULL);
  OK(hipDeviceSynchronize());
  if (launched != hipSuccess) return puts(hipGetErrorName(launched)) < 0;

  hfb_loaded_image image = {sizeof image};
  CHECK(hfb_get_kernel_image(&square, 0, &image) == HFB_OK);
  const int in_place = (const char*)image.code >= pages && (const char*)image.code < pages + kRoom;
  CHECK(counters().bytes_mapped >= (in_place ? image.size : 0) &&
        counters().bytes_copied == (in_place ? 0 : image.size));
  printf("%d from %s, %s\n", values[7], image.target, in_place ? "in place" : "copied");
  __hipUnregisterFatBinary(handle);
  return 0;
}
