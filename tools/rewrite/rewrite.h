// A file, and the edits that make another of it. What they do not touch goes straight from the input to the output.
#pragma once

#include <map>
#include <vector>

#include "tools/support/output_file.h"

namespace hfb::tool {

// Bytes for the output: a string of its own, or borrowed ones, which may be very many.
class Content {
 public:
  Content(std::string text = {}) : own_(std::move(text)) {}
  Content(const char* text) : own_(text) {}
  Content(Bytes borrowed) : borrowed_(borrowed) {}

  Bytes bytes() const { return own_.empty() ? borrowed_ : as_bytes(own_); }

 private:
  std::string own_;
  Bytes borrowed_;
};

// It borrows the input. Every range and place that it is given lies in that.
class Rewrite {
 public:
  explicit Rewrite(Bytes input) : input_(input) {}

  Bytes input() const { return input_; }
  std::uint64_t offset_of(const std::byte* place) const { return static_cast<std::uint64_t>(place - input_.data()); }

  // Puts `content` and then `zeros` zeros in place of `old`, which may be empty. It fails unless the ranges come in the
  // order of the file and do not overlap.
  Status replace(Bytes old, Content content, std::uint64_t zeros = 0);

  // Changes bytes where they are, in any order. It supersedes earlier changes that start within it, and has no effect
  // within a range that is replaced.
  void overwrite(const std::byte* place, Content content);

  template <class T>
  void put(const std::byte* place, const T& value) {
    overwrite(place, std::string(as_text(bytes_of(value))));
  }

  // Takes over the edits of a part that lies behind everything replaced so far.
  Status absorb(Rewrite part);

  // Where an offset of the input will be, by the replacements so far. An insertion there comes before it.
  std::uint64_t moved(std::uint64_t offset) const;
  std::uint64_t size() const { return moved(input_.size()); }

  // How many of those bytes are zeros that stand where something else did.
  std::uint64_t zeros() const;

  // A copy of a range, with what has been overwritten in it.
  std::string edited(Bytes range) const;

  Status write(OutputFile& output) const;

 private:
  struct Replacement {
    Bytes old;
    Content content;
    std::uint64_t zeros;
    std::uint64_t new_end;
  };

  template <class Take>
  Status copy(Bytes range, const Take& take) const;

  Bytes input_;
  std::vector<Replacement> replacements_;
  std::map<const std::byte*, Content> changes_;
};

}  // namespace hfb::tool
