// A sycl8.dll that records what is registered with it. Like the real one, it keeps the descriptor and reads the images
// later: sycl_submit saves each as image-N.bin.
#include <fstream>
#include <vector>

#include "runtime/base/os/system_windows.h"
#include "runtime/base/text.h"
#include "tests/windows/sources/say.h"

namespace {

// Version 2.
struct Image {
  std::uint16_t version;
  std::uint8_t kind, format;
  const char *target, *compile_options, *link_options, *manifest_start, *manifest_end, *start, *end;
  const void *entries_start, *entries_end, *properties_start, *properties_end;
};

struct Descriptor {
  std::uint16_t version, count;
  const Image* images;
};

std::vector<const Descriptor*> registered;

}  // namespace

EXPORTED void __sycl_register_lib(const Descriptor* descriptor) {
  registered.push_back(descriptor);
  say("registered %d image(s)\n", descriptor->count);
}

EXPORTED void __sycl_unregister_lib(const Descriptor* descriptor) {
  say(std::erase(registered, descriptor) == 1 ? "unregistered\n" : "unregistered something unknown\n");
}

EXPORTED void sycl_submit() {
  int number = 0;
  for (const Descriptor* descriptor : registered) {
    for (const Image* image = descriptor->images; image != descriptor->images + descriptor->count; ++image) {
      std::ofstream(hfb::concat("image-", ++number, ".bin"), std::ios::binary)
          << std::string_view(image->start, image->end);
      say("image %d: %s\n", number, image->target);
    }
  }
}
