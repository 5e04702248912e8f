/* The host side of the generated library: the calls that clang's module constructors make, in a loop. */

#include "hip_fatbin.h"

#ifndef FAT_BINARIES
#define FAT_BINARIES 1
#define KERNELS 1
#define NAME_SIZE 1
#endif

#define TEXT(number) TEXT_EXPANDED(number)
#define TEXT_EXPANDED(number) #number

/* clang-format off */
__asm__(".rept " TEXT(FAT_BINARIES) "\n"
        "  .section .hip_fatbin, \"a\"\n"
        "  .balign 4096\n"
        "  1: .incbin \"bundle.bin\"\n"
        "  .section .hipFatBinSegment, \"aw\"\n"
        "  .ifndef wrappers; .balign 8; wrappers:; .endif\n"
        "  .long 0x48495046, 1\n"
        "  .quad 1b, 0\n"
        "  .section .rodata\n"
        "  .ifndef names; names:; .endif\n"
        "  .incbin \"names.bin\"\n"
        ".endr\n"
        ".text\n");
/* clang-format on */

__attribute__((visibility("hidden"))) extern const hfb_wrapper wrappers[FAT_BINARIES];
__attribute__((visibility("hidden"))) extern const char names[FAT_BINARIES][KERNELS][NAME_SIZE];

static void** handles[FAT_BINARIES];
static void* kernels[FAT_BINARIES][KERNELS]; /* only their addresses are used */

const void* first_kernel_of(int fat_binary) { return &kernels[fat_binary][0]; }

__attribute__((constructor)) static void register_all(void) {
  for (int binary = 0; binary < FAT_BINARIES; ++binary) {
    handles[binary] = __hipRegisterFatBinary(&wrappers[binary]);
    for (int kernel = 0; kernel < KERNELS; ++kernel) {
      const char* name = names[binary][kernel];
      __hipRegisterFunction(handles[binary], &kernels[binary][kernel], name, name, -1, NULL, NULL, NULL, NULL, NULL);
    }
  }
}

__attribute__((destructor)) static void unregister_all(void) {
  for (int binary = FAT_BINARIES; binary-- > 0;) __hipUnregisterFatBinary(handles[binary]);
}
