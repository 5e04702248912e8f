// A section of an object whose payloads give way to their replacements, and where that leaves the rest of it.
#pragma once

#include <optional>

#include "tools/rewrite/payloads.h"
#include "tools/rewrite/rewrite.h"

namespace hfb::tool {

// Offsets count from the start of the section. It borrows the payloads.
class SectionSplice {
 public:
  SectionSplice(std::string_view name, Bytes section, std::uint64_t alignment, const SectionCuts& cuts);

  Bytes old_bytes() const { return section_; }
  std::uint64_t size() const { return moved(section_.size()); }
  std::uint64_t alignment() const { return alignment_; }
  std::uint32_t name_shift() const { return name_shift_; }
  std::size_t payload_count() const;

  // For a symbol. One within a payload goes to the start of its replacement.
  std::uint64_t moved(std::uint64_t offset) const;

  // Fails if the offset lies within a payload, past its start. `what` is the thing that refers to it.
  Status check_survives(std::uint64_t offset, std::string_view what) const;

  // For the field that a relocation fills, which must not be cut.
  Result<std::uint64_t> moved_field(std::uint64_t offset) const;

  // The addend that keeps a relocation on its target, once the symbol with that value has moved.
  Result<std::int64_t> moved_addend(std::uint64_t value, std::int64_t addend, bool is_section_symbol) const;

  // Splices the section, and corrects the words that hold its payloads' sizes. What follows it in the file moves by a
  // multiple of any alignment that a table needs.
  Status apply(const HostBinary& host, Rewrite& rewrite) const;

 private:
  struct Piece {
    std::uint64_t start, end, new_start, new_end;
    const Payload* payload;
  };

  // The first that ends after the offset, if it also starts at or before it.
  const Piece* piece_at(std::uint64_t offset) const;

  std::string_view name_;
  Bytes section_;
  std::uint64_t alignment_;
  std::uint32_t name_shift_;
  std::vector<Piece> pieces_;
};

// By the number of their sections.
using SectionSplices = std::map<std::uint64_t, SectionSplice>;

// Null if that section stays as it is.
inline const SectionSplice* splice_of(const SectionSplices& splices, std::uint64_t section) {
  const auto found = splices.find(section);
  return found == splices.end() ? nullptr : &found->second;
}

// Applies them all, which must between them hold every payload.
Status apply_splices(const SectionSplices& splices, const HostBinary& host, const Payloads& payloads, Rewrite& rewrite);

}  // namespace hfb::tool
