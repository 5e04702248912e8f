/* A bundle that shares .rodata with constants, and that code names directly. It needs no runtime. */
#include <stdint.h>
#include <stdio.h>

__asm__(
    ".section .rodata\n"
    "before: .asciz \"before\"\n"
    ".balign 4096\n"
    "bundle: .incbin \"embedded.bundle\"\n"
    "zero: .long 0\n"
    ".balign 256\n"
    "after: .asciz \"after\"\n"
    ".text\n");
extern const char before[] __attribute__((visibility("hidden")));
extern const char bundle[] __attribute__((visibility("hidden")));
extern const char zero[] __attribute__((visibility("hidden")));
extern const char after[] __attribute__((visibility("hidden")));

const volatile struct {
  uint32_t magic, version;
  const char *binary, *reserved;
} wrapper = {0x48495046, 1, bundle, NULL};

int main(void) {
  printf("%s %.7s %d %d %s %d\n", before, bundle, wrapper.binary == bundle, zero[0], after,
         (int)((uintptr_t)after % 256));
  return 0;
}
