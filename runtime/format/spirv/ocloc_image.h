// A native image for an Intel GPU, as ocloc writes it: an ELF file of either the older OpenCL kind or the newer zebin.
#pragma once

#include "runtime/base/bytes.h"

namespace hfb {

struct OclocImage {
  std::uint64_t size;  // to the end of the last table or section
  Bytes spirv;         // what it was compiled from; empty if it was made with -exclude_ir
};

bool is_ocloc_image(Bytes bytes);

// `bytes` may go on past the image. The result borrows them.
Result<OclocImage> parse_ocloc_image(Bytes bytes);

// The SPIR-V in a native image, or in the member of its own that an archive from ocloc has for it. Empty if there is
// none.
Bytes embedded_spirv(Bytes file);

}  // namespace hfb
