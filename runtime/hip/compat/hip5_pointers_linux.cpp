// HIP 6 renumbered hipMemoryType and kept the symbols of the two calls that return one. So each has two versions here.
// Whoever links to libhip_fatbin binds HIP_FATBIN_0.2 and always gets HIP 7's numbers. Whoever bound AMD's node gets
// the numbers of the release that it was linked to.

#include "runtime/core/drop_in_hooks.h"
#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

// Managed memory was host memory then.
hipMemoryType in_hip5_numbers(hipMemoryType type) {
  enum : int { host = 0, device = 1 };
  return static_cast<hipMemoryType>(type == hipMemoryTypeDevice ? device : host);
}

// With no libamdhip64 loaded, the caller was linked to libhip_fatbin.so.0 or asked for the node in hip5/hip_version.h.
bool amds_node_means_hip5() { return release() == Release::v5 || release() == Release::none; }

}  // namespace

hipError_t __hfb_hip5_pointer_attributes(hipPointerAttribute_t* attributes, const void* pointer) {
  if (const hipError_t error = hipPointerGetAttributes(attributes, pointer)) return error;
  if (attributes->type != hipMemoryTypeUnregistered) {
    attributes->type = in_hip5_numbers(attributes->type);
    return hipSuccess;
  }
  *attributes = {};
  return entry("hipPointerGetAttributes", [&] {
    return Status(fail(Errc::invalid_argument, hex(pointer), " is neither allocated nor registered through HIP"));
  });
}

hipError_t __hfb_hip5_pointer_attribute(void* value, hipPointer_attribute attribute, hipDeviceptr_t pointer) {
  const hipError_t error = hipPointerGetAttribute(value, attribute, pointer);
  if (error == hipSuccess && attribute == HIP_POINTER_ATTRIBUTE_MEMORY_TYPE) {
    auto& type = *static_cast<hipMemoryType*>(value);
    type = in_hip5_numbers(type);
  }
  return error;
}

// GCC's link-time optimisation loses a directive, and clang has no attribute.
#if __has_attribute(symver)
#define HFB_EXPORT_AS(symbol, function) HFB_EXPORT __attribute__((symver(symbol))) hipError_t function
#else
#define HFB_EXPORT_AS(symbol, function)      \
  __asm__(".symver " #function ", " symbol); \
  HFB_EXPORT hipError_t function
#endif

HFB_EXPORT_AS("hipPointerGetAttributes@hip_4.2", pointer_attributes_by_release)
(hipPointerAttribute_t* attributes, const void* pointer) {
  return amds_node_means_hip5() ? __hfb_hip5_pointer_attributes(attributes, pointer)
                                : hipPointerGetAttributes(attributes, pointer);
}

HFB_EXPORT_AS("hipPointerGetAttribute@hip_5.0", pointer_attribute_by_release)
(void* value, hipPointer_attribute attribute, hipDeviceptr_t pointer) {
  return amds_node_means_hip5() ? __hfb_hip5_pointer_attribute(value, attribute, pointer)
                                : hipPointerGetAttribute(value, attribute, pointer);
}

// An object file names no version, so the linker cannot tell which numbers it expects. But only HIP 5's headers make it
// ask for the device properties by their plain name, and GNU ld and gold print this if it does.
[[gnu::used, gnu::retain, gnu::section(".gnu.warning.hipGetDeviceProperties")]] static const char kHip5ObjectWarning[] =
    "this was compiled with the headers of HIP 5 or hip-fatbin 0.1, and libhip_fatbin.so.1 answers "
    "hipPointerGetAttributes with HIP 7's memory types. Compile it again with the present headers.";
