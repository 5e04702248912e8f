#include "runtime/format/amdgpu/code_object_refusals.h"

namespace hfb {

Error version_too_old(const CodeObjectHeader& header) {
  return fail(Errc::image_rejected, "code object v", header.version, ", which is too old: v", kOldestCodeObjectVersion,
              " is the oldest that runs here");
}

Error version_too_new(const CodeObjectHeader& header) {
  return fail(Errc::image_rejected, "code object v", header.version, ", which this driver rejects");
}

Error target_differs(const CodeObjectHeader& header) {
  return fail(Errc::image_rejected, "holds code for ", to_string(header.target), ", which the driver rejects");
}

}  // namespace hfb
