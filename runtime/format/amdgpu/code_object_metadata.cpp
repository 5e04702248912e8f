#include "runtime/format/amdgpu/code_object_metadata.h"

#include <limits>
#include <msgpack/null_visitor.hpp>
#include <msgpack/unpack.hpp>

#include "runtime/format/amdgpu/code_object.h"

namespace hfb {
namespace {

constexpr std::uint32_t kMetadataNoteType = 32;

// The note is {"amdhsa.kernels": [{".name": ..., ".args": [{".offset": ...}, ...]}, ...]}. It can be most of a code
// object's bytes, so it is read in one pass with no tree, which also means that no declared count is trusted.
class MetadataReader : public msgpack::null_visitor {
 public:
  CodeObjectMetadata take() { return {std::move(kernels_), std::move(printf_formats_)}; }

  bool start_array(std::uint32_t count) {
    if (place() == Place::root && key_ == "amdhsa.kernels") return enter(Place::kernel_list);
    if (place() == Place::root && key_ == "amdhsa.printf") return enter(Place::printf_list);
    if (place() != Place::kernel || key_ != ".args") return enter(Place::other);
    kernels_.back().arguments.reserve(std::min(count, kUsualArguments));
    return enter(Place::argument_list);
  }

  bool start_map(std::uint32_t) {
    switch (place()) {
      case Place::outside: return enter(Place::root);
      case Place::kernel_list: kernels_.emplace_back(); return enter(Place::kernel);
      case Place::argument_list: kernels_.back().arguments.emplace_back(); return enter(Place::argument);
      default: return enter(Place::other);
    }
  }

  bool end_array() { return leave(); }
  bool end_map() { return leave(); }
  bool start_map_key() { return reading_key_ = true; }
  bool end_map_key() { return !(reading_key_ = false); }

  bool visit_str(const char* data, std::uint32_t size) {
    const std::string_view text(data, size);
    if (reading_key_) {
      key_ = text;
    } else if (place() == Place::argument && key_ == ".value_kind") {
      kernels_.back().arguments.back().kind = text;
    } else if (place() == Place::kernel) {
      set_kernel_text(kernels_.back(), text);
    } else if (place() == Place::printf_list) {
      printf_formats_.push_back(text);
    }
    return true;
  }

  bool visit_positive_integer(std::uint64_t value) {
    std::uint32_t* field = place() == Place::argument ? argument_number(kernels_.back().arguments.back())
                           : place() == Place::kernel ? kernel_number(kernels_.back())
                                                      : nullptr;
    if (!field) return true;
    *field = static_cast<std::uint32_t>(value);
    return value <= std::numeric_limits<std::uint32_t>::max();
  }

  bool visit_boolean(bool value) {
    if (place() == Place::kernel && key_ == ".uses_dynamic_stack") kernels_.back().uses_dynamic_stack = value;
    return true;
  }

 private:
  enum class Place { outside, root, kernel_list, kernel, argument_list, argument, printf_list, other };
  static constexpr std::size_t kMaxDepth = 32;
  static constexpr std::uint32_t kUsualArguments = 32;

  Place place() const { return places_.back(); }

  bool enter(Place next) {
    places_.push_back(next);
    return places_.size() <= kMaxDepth;
  }

  bool leave() {
    places_.pop_back();
    return true;
  }

  void set_kernel_text(KernelMetadata& kernel, std::string_view text) const {
    if (key_ == ".name") kernel.name = text;
    if (key_ == ".symbol") kernel.descriptor_symbol = text;
    if (key_ == ".kind" && text == "init") kernel.role = KernelRole::constructor;
    if (key_ == ".kind" && text == "fini") kernel.role = KernelRole::destructor;
  }

  std::uint32_t* argument_number(ArgumentMetadata& argument) const {
    if (key_ == ".offset") return &argument.offset;
    if (key_ == ".size") return &argument.size;
    return nullptr;
  }

  std::uint32_t* kernel_number(KernelMetadata& kernel) const {
    if (key_ == ".kernarg_segment_size") return &kernel.kernarg_size;
    if (key_ == ".kernarg_segment_align") return &kernel.kernarg_alignment;
    if (key_ == ".group_segment_fixed_size") return &kernel.group_size;
    if (key_ == ".private_segment_fixed_size") return &kernel.private_size;
    if (key_ == ".max_flat_workgroup_size") return &kernel.max_block_size;
    if (key_ == ".wavefront_size") return &kernel.wavefront_size;
    if (key_ == ".sgpr_count") return &kernel.scalar_registers;
    if (key_ == ".vgpr_count") return &kernel.vector_registers;
    return nullptr;
  }

  std::vector<KernelMetadata> kernels_;
  std::vector<std::string_view> printf_formats_;
  std::vector<Place> places_{Place::outside};
  std::string_view key_;
  bool reading_key_ = false;
};

Status check(const KernelMetadata& kernel) {
  if (kernel.name.empty() || kernel.descriptor_symbol.empty()) {
    return fail(Errc::damaged, "the code object's metadata has a kernel with no name");
  }
  for (const ArgumentMetadata& argument : kernel.arguments) {
    if (!fits(argument.offset, argument.size, kernel.kernarg_size)) {
      return out_of_bounds(concat("an argument of ", demangle(kernel.name)), argument.offset, argument.size,
                           kernel.kernarg_size);
    }
  }
  return {};
}

}  // namespace

Result<CodeObjectMetadata> parse_code_object_metadata(Bytes code_object) {
  HFB_TRY(const ElfFile elf, read_code_object(code_object));
  // Link-time optimisation can split the code into partitions, and each brings a note with its own kernels.
  const std::vector<Bytes> notes = elf.notes("AMDGPU", kMetadataNoteType);
  if (notes.empty()) return fail(Errc::damaged, "the code object has no metadata note");

  MetadataReader reader;
  for (const Bytes note : notes) {
    if (const std::string_view text = as_text(note); !msgpack::parse(text.data(), text.size(), reader)) {
      return fail(Errc::damaged, "the code object's metadata is not valid MessagePack, or nests too deeply");
    }
  }
  CodeObjectMetadata metadata = reader.take();
  for (const KernelMetadata& kernel : metadata.kernels) HFB_CHECK(check(kernel));
  return metadata;
}

}  // namespace hfb
