/* libamdhip64.so.5 has these of its own, since dlsym would otherwise find libhip_fatbin's newest version of each. */
#include "runtime/core/drop_in_hooks.h"

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* pointer) {
  return __hfb_hip5_pointer_attributes(attributes, pointer);
}

hipError_t hipPointerGetAttribute(void* value, hipPointer_attribute attribute, hipDeviceptr_t pointer) {
  return __hfb_hip5_pointer_attribute(value, attribute, pointer);
}
