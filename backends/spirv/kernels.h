// What the two SPIR-V backends say alike about kernels, launches and builds.
#pragma once

#include "runtime/device/queue.h"
#include "runtime/format/spirv_interface.h"

namespace hfb::spirv {

// The parameters that the source declares, so without the one for dynamic shared memory.
std::vector<Parameter> source_parameters(const Signature& signature);

// Neither driver can run a last block that is smaller than the others.
Status check_whole_blocks(const Launch& launch);

// The value of a pointer argument, which need not be aligned in a buffer that the program packed.
inline const void* pointer_argument(const Launch& launch, std::size_t index) {
  const void* pointer = nullptr;
  std::memcpy(static_cast<void*>(&pointer), launch.arguments[index], sizeof pointer);
  return pointer;
}

// Both drivers refuse a shared-memory argument of no bytes.
inline std::size_t dynamic_shared_bytes(const Launch& launch) {
  return launch.dynamic_shared_size ? launch.dynamic_shared_size : 1;
}

// A compiler's log as the tail of a message: printable, indented, with no line twice, and cut to a readable length.
std::string quote_build_log(std::string_view log);

}  // namespace hfb::spirv
