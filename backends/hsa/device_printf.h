// Puts a kernel's printf calls back together and prints them.
//
// A call arrives as 64-bit words, seven at a time: a word that picks the stream, the format, and then each argument.
// A number takes one word, and a string as many as it needs with its terminator.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace hfb::hsa {

// One lane's part of a packet: the request, and then the reply in its place.
using HostcallSlot = std::array<std::uint64_t, 8>;

// `words` starts at the format. Output stops at a conversion that is unknown, has no argument, or is wider than
// 65,535. The first time, that is logged.
std::string format_device_printf(std::span<const std::uint64_t> words);

// Returns how many bytes that made.
std::size_t print_device_printf(std::span<const std::uint64_t> words, std::FILE* stream);

// For one thread at a time.
class PrintfService {
 public:
  void serve(HostcallSlot& slot);

 private:
  std::unordered_map<std::uint64_t, std::vector<std::uint64_t>> unfinished_;
  std::uint64_t next_id_ = 0;
};

}  // namespace hfb::hsa
