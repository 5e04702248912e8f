// Separate pieces of memory, made to look like one.
#pragma once

#include <vector>

#include "runtime/store/fetch.h"

namespace hfb::forward {

// Read-only. Its first byte lies in no file unless its first piece does.
class JoinedBytes {
 public:
  // Each piece starts at the next multiple of this.
  static std::size_t alignment();

  // A mapping of a file is mapped again, and anything else is copied. After them come `blanks` empty pieces, each
  // alignment() long.
  static Result<std::unique_ptr<const JoinedBytes>> join(std::vector<ImageBytes> pieces, std::size_t blanks);

  JoinedBytes(const JoinedBytes&) = delete;
  JoinedBytes& operator=(const JoinedBytes&) = delete;
  ~JoinedBytes();

  Bytes bytes() const { return bytes_; }

  // Whether anything has looked at one of the empty pieces.
  bool was_read(std::size_t blank) const;

 private:
  JoinedBytes() = default;

  MutableBytes bytes_;
  MutableBytes blanks_;
};

}  // namespace hfb::forward
