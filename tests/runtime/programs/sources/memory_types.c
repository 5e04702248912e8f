/* Prints the numbers that both pointer queries give to device memory. With LIBRARY it is a library, and the program
 * prints that one's numbers after its own. It declares HIP itself, so that it can be linked to any release. */
#include <stdio.h>

int hipMalloc(void** pointer, size_t size);
int hipPointerGetAttributes(int attributes[8], const void* pointer);
int hipPointerGetAttribute(int* value, int attribute, void* pointer);
void show_in_library(void);

enum { kMemoryTypeAttribute = 2 };

static void show(void) {
  void* memory = NULL;
  _Alignas(8) int attributes[8] = {-1};
  int type = -1;
  hipMalloc(&memory, 8);
  hipPointerGetAttributes(attributes, memory);
  hipPointerGetAttribute(&type, kMemoryTypeAttribute, memory);
  printf("[%d %d]", attributes[0], type);
}

#ifdef LIBRARY
void show_in_library(void) { show(); }
#else
int main(void) {
  show();
  show_in_library();
  return 0;
}
#endif
