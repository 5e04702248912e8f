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

// As much as is needed to find a kernel.
struct KernelEntry {
  std::string_view name;
  std::string_view descriptor_symbol;
  KernelRole role = KernelRole::normal;
  Bytes text;  // its part of the note
};

struct KernelMetadata : KernelEntry {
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

struct MetadataIndex {
  std::vector<KernelEntry> kernels;
  std::vector<std::string_view> printf_formats;  // of buffered printf, each as "0:0:HASH,FORMAT"
};

// Link-time optimisation can split the code into partitions, and each brings a note with its own kernels.
Result<std::vector<Bytes>> find_metadata_notes(Bytes code_object);

Result<MetadataIndex> index_metadata(std::span<const Bytes> notes);
Result<KernelMetadata> read_kernel_metadata(const KernelEntry& entry);

// All three, for every kernel.
Result<std::vector<KernelMetadata>> read_all_kernel_metadata(Bytes code_object);

}  // namespace hfb
