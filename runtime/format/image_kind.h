// What an image is, and whose runtime it is for.
#pragma once

#include "runtime/base/bytes.h"

namespace hfb {

// The programming model whose runtime is meant to load an image.
enum class OffloadKind { unknown, hip, openmp, sycl, cuda };

enum class ImageFormat {
  unknown,
  code_object,  // for an AMD GPU
  spirv,
  intel_native,   // from ocloc, or from Intel's compiler for CPUs
  intel_archive,  // ocloc's images for several GPUs, among which the driver chooses
  bitcode,        // LLVM's
  elf,            // any other, such as an OpenMP image for a CPU
};

// As `hip-fatbin list` and the C API spell them.
const char* to_string(OffloadKind kind);
const char* to_string(ImageFormat format);

// From the start of an entry ID, such as "hipv4-amdgcn-...".
OffloadKind parse_offload_kind(std::string_view id);

ImageFormat detect_format(Bytes image);

// Whether an image is bitcode or a relocatable object.
bool is_linker_input(Bytes image);

}  // namespace hfb
