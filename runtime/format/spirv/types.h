// The types and decorations of a SPIR-V module.
#pragma once

#include <optional>
#include <unordered_map>

#include "runtime/format/spirv/module.h"

namespace hfb::spirv {

struct Layout {
  std::uint64_t size;
  std::uint64_t alignment;
};

struct Pointer {
  Word storage;  // an spv::StorageClass
  Id pointee;
};

// The ids that have a decoration, each with the decoration's last word.
std::unordered_map<Id, Word> find_decorated(const Module& module, spv::Decoration decoration);

// A snapshot that borrows nothing.
class Types {
 public:
  explicit Types(const Module& module);

  // Kernel SPIR-V states no offsets, so this is C's layout. Absent for a type that has none, or an absurd one.
  std::optional<Layout> layout(Id type) const { return find(layouts_, type); }

  std::optional<Pointer> pointer(Id type) const { return find(pointers_, type); }

  // The value of an integer constant.
  std::optional<std::uint64_t> integer(Id constant) const { return find(integers_, constant); }

 private:
  template <class T>
  static std::optional<T> find(const std::unordered_map<Id, T>& map, Id id) {
    const auto found = map.find(id);
    return found == map.end() ? std::nullopt : std::optional(found->second);
  }

  std::optional<Layout> lay_out(const Instruction& type, bool packed) const;
  std::optional<Layout> lay_out_struct(std::span<const Id> members, bool packed) const;

  std::unordered_map<Id, Layout> layouts_;
  std::unordered_map<Id, Pointer> pointers_;
  std::unordered_map<Id, std::uint64_t> integers_;
};

}  // namespace hfb::spirv
