// Why a code object cannot be loaded. The HSA backend and `hip-fatbin check` both give these reasons.
#pragma once

#include "runtime/format/amdgpu/code_object.h"

namespace hfb {

// All are Errc::image_rejected.
Error version_too_old(const CodeObjectHeader& header);
Error version_too_new(const CodeObjectHeader& header);
Error target_differs(const CodeObjectHeader& header);  // from the one that its bundle entry names

}  // namespace hfb
