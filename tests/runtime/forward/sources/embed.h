/* EMBED(name) puts the file of that name between `name` and `name_end`. */
#pragma once

#define EMBED(name)                                                                               \
  __asm__(".pushsection .rodata\n" #name ": .incbin \"" #name "\"\n" #name "_end:\n.popsection"); \
  extern const char name[] __attribute__((visibility("hidden"))), name##_end[] __attribute__((visibility("hidden")));
