// The kernels of an AMD code object (versions 4 to 6), from its MessagePack note.
#pragma once

#include <vector>

#include "runtime/base/bytes.h"

namespace hfb {

// The text in these structs is borrowed from the code object.
struct ArgumentMetadata {
  std::string_view kind;  // "by_value", "global_buffer", "hidden_block_count_x", ...
  std::uint32_t offset = 0;
  std::uint32_t size = 0;

  // The runtime fills the hidden arguments, and the caller all the others.
  bool is_hidden() const { return kind.starts_with("hidden_"); }
};

enum class KernelRole { normal, constructor, destructor };

struct KernelMetadata {
  std::string_view name;
  std::string_view descriptor_symbol;
  KernelRole role = KernelRole::normal;
  std::vector<ArgumentMetadata> arguments;  // each lies within kernarg_size
  std::uint32_t kernarg_size = 0;
  std::uint32_t kernarg_alignment = 0;
  std::uint32_t group_size = 0;    // static LDS, in bytes
  std::uint32_t private_size = 0;  // scratch for each work-item, in bytes
  std::uint32_t max_block_size = 0;
  std::uint32_t wavefront_size = 0;
  std::uint32_t scalar_registers = 0;
  std::uint32_t vector_registers = 0;
  bool uses_dynamic_stack = false;
};

struct CodeObjectMetadata {
  std::vector<KernelMetadata> kernels;
  std::vector<std::string_view> printf_formats;  // of buffered printf, each as "0:0:HASH,FORMAT"
};

Result<CodeObjectMetadata> parse_code_object_metadata(Bytes code_object);

}  // namespace hfb
