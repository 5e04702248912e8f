/* What follows the soname that a program was linked to. It declares HIP itself, since AMD's 6.3 comes with no headers,
 * and reads the properties by their offsets. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

int hipRuntimeGetVersion(int* version);
int hipSetDevice(int device);
int hipGetLastError(void);
int hipMalloc(void** pointer, size_t size);
int hipMallocManaged(void** pointer, size_t size, unsigned flags);
int hipPointerGetAttributes(int attributes[8], const void* pointer);
int hipGetDeviceProperties(char* properties, int device);
int hipGetDevicePropertiesR0000(char* properties, int device);
int hipGetDevicePropertiesR0600(char* properties, int device);
int hipGetProcAddress(const char* name, void** function, int version, uint64_t flags, int* result);
int hipMemcpy_spt(void* to, const void* from, size_t size, int kind);

enum { kUntouched = 0x55 };

static int int_at(const char* properties, size_t offset) {
  int value = 0;
  memcpy(&value, properties + offset, sizeof value);
  return value;
}

static void show_properties(int (*get)(char*, int), size_t arch_name, size_t warp_size, size_t processors) {
  _Alignas(8) char properties[2000];
  memset(properties, kUntouched, sizeof properties);
  get(properties, 0);
  size_t size = sizeof properties;
  while (properties[size - 1] == kUntouched) --size;
  printf("%zu bytes: %s, warp %d, %d units\n", size, properties + arch_name, int_at(properties, warp_size),
         int_at(properties, processors));
}

static int memory_type(const void* pointer) {
  _Alignas(8) int attributes[8];
  return hipPointerGetAttributes(attributes, pointer) == 0 ? attributes[0] : -1;
}

static void* look_up(const char* name, int version, uint64_t flags) {
  void* function = NULL;
  hipGetProcAddress(name, &function, version, flags, NULL);
  return function;
}

int main(void) {
  int version = 0;
  hipRuntimeGetVersion(&version);
  hipSetDevice(99);
  hipSetDevice(0);
  printf("release %d.%d, last error %d, ", version / 10000000, version / 100000 % 100, hipGetLastError());

  void* device = NULL;
  void* managed = NULL;
  hipMalloc(&device, 8);
  hipMallocManaged(&managed, 8, 1);
  printf("types %d %d %d\n", memory_type(device), memory_type(managed), memory_type(&version));

  show_properties(hipGetDeviceProperties, 396, 276, 336);
  show_properties(hipGetDevicePropertiesR0000, 396, 276, 336);
  show_properties(hipGetDevicePropertiesR0600, 1160, 308, 388);
  printf("lookups %d %d %d %d\n", look_up("hipGetDeviceProperties", 500, 0) == (void*)hipGetDeviceProperties,
         look_up("hipGetDeviceProperties", 603, 0) == (void*)hipGetDevicePropertiesR0600,
         look_up("hipMemcpy", 603, 2) == (void*)hipMemcpy_spt, look_up("malloc", 603, 0) == NULL);
  return 0;
}
