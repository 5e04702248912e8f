// Gets the bytes of a chosen image, copying them only where it must.
#pragma once

#include <memory>

#include "runtime/format/container.h"

namespace hfb {

struct ImageBytes {
  Bytes bytes;
  std::shared_ptr<const void> copy;  // owns `bytes` if they are a copy; null if they lie in the container
};

// How long a container's own bytes stay valid.
enum class Residence {
  lasting,    // for as long as anything loaded from them: embedded in a program or library
  file,       // as long, but in a mapped file that can be rewritten meanwhile
  transient,  // for this call only: the caller's buffer
};

// Counts the image's bytes as mapped or as copied.
Result<ImageBytes> fetch_image(const Container& container, const Image& image, Residence residence);

}  // namespace hfb
