// The part of image_symbols.h that reads AMD code objects, and so needs libelf.
#pragma once

#include "runtime/format/image_symbols.h"

namespace hfb {

Result<std::vector<KernelSummary>> code_object_kernels(Bytes image);
Result<std::vector<VariableSummary>> code_object_variables(Bytes image);

}  // namespace hfb
