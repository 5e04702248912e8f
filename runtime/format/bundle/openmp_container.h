// The ELF file in which OpenMP for Intel GPUs carries its modules, from Intel's compilers and from LLVM up to 22.
//
// Each module is a section named __openmp_offload_spirv_N, or __openmp_offload_spirv_N_PART, and is SPIR-V or a native
// image. Notes hold the options to build them with.
#pragma once

#include "runtime/format/fat_binary.h"

namespace hfb {

// Empty unless `place` is such a file.
Result<std::vector<Image>> read_openmp_container(HostRange place);

}  // namespace hfb
