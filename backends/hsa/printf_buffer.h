// printf as -mprintf-kind=buffered compiles it, which needs no atomics between the GPU and the host.
//
// A kernel appends records to a buffer, and the host prints them when it has ended. The buffer starts with two 32-bit
// words: the bytes used, and the bytes there are. A record is a control word and then what a hostcall would carry,
// except that a literal format is given by its hash, which the code object's metadata resolves.
#pragma once

#include <unordered_map>

#include "backends/hsa/memory.h"

namespace hfb::hsa {

class PrintfFormats {
 public:
  explicit PrintfFormats(std::span<const std::string_view> entries);

  // Prints up to the first record that is cut short or was never written.
  void print(Bytes records) const;

 private:
  std::unordered_map<std::uint64_t, std::string> by_hash_;
};

// For one kernel at a time.
class PrintfBuffer {
 public:
  static Result<std::unique_ptr<PrintfBuffer>> create(const Gpu& gpu);
  explicit PrintfBuffer(std::unique_ptr<Memory> memory);

  // What a kernel receives as its hidden argument.
  const std::byte* address() const { return memory_->bytes().data(); }

  // Prints what a kernel has left, and empties the buffer.
  void drain(const PrintfFormats& formats);

 private:
  std::unique_ptr<Memory> memory_;
};

}  // namespace hfb::hsa
