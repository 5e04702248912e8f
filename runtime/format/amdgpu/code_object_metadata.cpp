// The note is {"amdhsa.kernels": [{".name": ..., ".args": [{".offset": ...}, ...]}, ...]}.
#include "runtime/format/amdgpu/code_object_metadata.h"

#include <algorithm>

#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/amdgpu/message_cursor.h"

namespace hfb {
namespace {

using Token = MessageCursor::Token;
using TokenKind = MessageCursor::Kind;

constexpr std::uint32_t kMetadataNoteType = 32;

constexpr std::pair<std::string_view, std::uint32_t KernelMetadata::*> kKernelNumbers[] = {
    {".kernarg_segment_size", &KernelMetadata::kernarg_size},
    {".kernarg_segment_align", &KernelMetadata::kernarg_alignment},
    {".group_segment_fixed_size", &KernelMetadata::group_size},
    {".private_segment_fixed_size", &KernelMetadata::private_size},
    {".max_flat_workgroup_size", &KernelMetadata::max_block_size},
    {".wavefront_size", &KernelMetadata::wavefront_size},
    {".sgpr_count", &KernelMetadata::scalar_registers},
    {".vgpr_count", &KernelMetadata::vector_registers}};

Error invalid_metadata() { return fail(Errc::damaged, "the code object's metadata is not valid MessagePack"); }

KernelEntry index_kernel(MessageCursor& cursor, const std::byte* start, const Token& head) {
  KernelEntry entry;
  cursor.for_each_pair(head, [&](std::string_view key, const Token& value) {
    if (key == ".name") entry.name = value.text;
    if (key == ".symbol") entry.descriptor_symbol = value.text;
    if (key == ".kind" && value.text == "init") entry.role = KernelRole::constructor;
    if (key == ".kind" && value.text == "fini") entry.role = KernelRole::destructor;
    cursor.skip_items(value);
  });
  entry.text = {start, cursor.position()};
  return entry;
}

// It stops at the first kernel without a name, so that a note of empty maps costs no memory.
Status index_note(Bytes note, MetadataIndex& index) {
  MessageCursor cursor(note);
  bool all_are_named = true;
  cursor.for_each_pair(cursor.next(), [&](std::string_view key, const Token& list) {
    const std::byte* start = cursor.position();
    cursor.for_each_item(list, [&](const Token& item) {
      if (key == "amdhsa.kernels" && all_are_named) {
        const KernelEntry& entry = index.kernels.emplace_back(index_kernel(cursor, start, item));
        all_are_named = !entry.name.empty() && !entry.descriptor_symbol.empty();
        start = cursor.position();
        return;
      }
      if (key == "amdhsa.printf" && item.kind == TokenKind::text) index.printf_formats.push_back(item.text);
      cursor.skip_items(item);
    });
  });
  if (cursor.is_damaged()) return invalid_metadata();
  return all_are_named ? Status() : fail(Errc::damaged, "the code object's metadata has a kernel with no name");
}

class KernelReader {
 public:
  explicit KernelReader(const KernelEntry& entry) : cursor_(entry.text), kernel_{entry} {}

  Result<KernelMetadata> read() && {
    cursor_.for_each_pair(cursor_.next(), [this](std::string_view key, const Token& value) {
      if (key == ".args") return cursor_.for_each_item(value, [this](const Token& item) { read_argument(item); });
      if (key == ".uses_dynamic_stack") kernel_.uses_dynamic_stack = value.kind == TokenKind::boolean && value.value;
      for (const auto& [name, field] : kKernelNumbers) {
        if (key == name) kernel_.*field = number(value);
      }
      cursor_.skip_items(value);
    });
    if (cursor_.is_damaged()) return invalid_metadata();
    if (has_bad_number_)
      return fail(Errc::damaged, "the metadata of ", demangle(kernel_.name), " has an impossible number");
    for (const ArgumentMetadata& argument : kernel_.arguments) {
      if (fits(argument.offset, argument.size, kernel_.kernarg_size)) continue;
      return out_of_bounds(concat("an argument of ", demangle(kernel_.name)), argument.offset, argument.size,
                           kernel_.kernarg_size);
    }
    return std::move(kernel_);
  }

 private:
  void read_argument(const Token& head) {
    if (head.kind != TokenKind::map) return cursor_.skip_items(head);
    ArgumentMetadata& argument = kernel_.arguments.emplace_back();
    cursor_.for_each_pair(head, [&](std::string_view key, const Token& value) {
      if (key == ".value_kind") argument.kind = value.text;
      if (key == ".offset") argument.offset = number(value);
      if (key == ".size") argument.size = number(value);
      cursor_.skip_items(value);
    });
  }

  std::uint32_t number(const Token& token) {
    has_bad_number_ |= token.kind != TokenKind::number || token.value > UINT32_MAX;
    return static_cast<std::uint32_t>(token.value);
  }

  MessageCursor cursor_;
  KernelMetadata kernel_;
  bool has_bad_number_ = false;
};

}  // namespace

Result<std::vector<Bytes>> find_metadata_notes(Bytes code_object) {
  HFB_TRY(const ElfFile elf, read_code_object(code_object));
  std::vector<Bytes> notes = elf.notes("AMDGPU", kMetadataNoteType);
  if (notes.empty()) return fail(Errc::damaged, "the code object has no metadata note");
  return notes;
}

Result<MetadataIndex> index_metadata(std::span<const Bytes> notes) {
  MetadataIndex index;
  for (const Bytes note : notes) HFB_CHECK(index_note(note, index));
  return index;
}

Result<KernelMetadata> read_kernel_metadata(const KernelEntry& entry) { return KernelReader(entry).read(); }

Result<std::vector<KernelMetadata>> read_all_kernel_metadata(Bytes code_object) {
  HFB_TRY(const std::vector<Bytes> notes, find_metadata_notes(code_object));
  HFB_TRY(const MetadataIndex index, index_metadata(notes));
  std::vector<KernelMetadata> kernels;
  kernels.reserve(index.kernels.size());
  for (const KernelEntry& entry : index.kernels) {
    HFB_TRY(kernels.emplace_back(), read_kernel_metadata(entry));
  }
  return kernels;
}

}  // namespace hfb
