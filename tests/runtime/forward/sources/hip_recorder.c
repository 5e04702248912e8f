/* In the place of AMD's runtime, it prints a bundle's images, and whether it finds a file behind the bundle. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "hip_fatbin.h"

static int has_file(const void* address) {
  FILE* maps = fopen("/proc/self/maps", "r");
  int found = 0;
  for (char line[4096]; fgets(line, sizeof line, maps);) {
    char* dash = NULL;
    const uintmax_t start = strtoumax(line, &dash, 16);
    if (start <= (uintptr_t)address && (uintptr_t)address < strtoumax(dash + 1, NULL, 16)) found = !!strchr(line, '/');
  }
  fclose(maps);
  return found;
}

static void print(const char* call, const char* bundle) {
  printf("%s %s", call, has_file(bundle) ? "file" : "memory");
  uint64_t count = 0;
  memcpy(&count, bundle + 24, sizeof count);
  for (const char* entry = bundle + 32; count > 0 && !has_file(bundle); --count) {
    uint64_t fields[3];
    memcpy(fields, entry, sizeof fields);
    entry += sizeof fields;
    if (fields[1] > 0) printf(" %.*s=%.*s", (int)fields[2], entry, (int)fields[1], bundle + fields[0]);
    entry += fields[2];
  }
  putchar('\n');
}

void** __hipRegisterFatBinary(const void* wrapper) {
  const void* bundle = ((const hfb_wrapper*)wrapper)->binary;
  print("adds", bundle);
  return (void**)bundle;
}

void __hipUnregisterFatBinary(void** handle) { print("removes", (const char*)handle); }
