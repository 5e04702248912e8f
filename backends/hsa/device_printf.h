// Puts a kernel's printf calls back together and prints them.
//
// By hostcall, a call arrives as 64-bit words, seven at a time: a word that picks the stream, the format, and then each
// argument. A number takes one word, and a string as many as it needs with its terminator.
//
// -mprintf-kind=buffered needs no atomics between the GPU and the host. A kernel appends records to a buffer, and the
// host prints them when it has ended. The buffer starts with two 32-bit words: the bytes used, and the bytes there are.
// A record is a control word and then what a hostcall would carry, except that a literal format is given by its hash,
// which the code object's metadata resolves.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>
#include "backends/hsa/memory.h"

namespace hfb::hsa {

// One lane's part of a packet: the request, and then the reply in its place.
using HostcallSlot = std::array<std::uint64_t, 8>;

// `words` starts at the format. Output stops at a conversion that is unknown, has no argument, or is wider than
// 65,535. The first time, that is logged.
std::string format_device_printf(std::span<const std::uint64_t> words);

// For one thread at a time.
class PrintfService {
 public:
  void serve(HostcallSlot& slot);

 private:
  std::unordered_map<std::uint64_t, std::vector<std::uint64_t>> unfinished_;
  std::uint64_t next_id_ = 0;
};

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
