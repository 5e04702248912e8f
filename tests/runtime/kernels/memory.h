// The buffers that every generated kernel is given, in the order of its parameters. One more follows them: the number
// 1, which the compiler cannot see through.
#pragma once

#include <array>
#include <cstddef>

namespace hfb::test::kernels {

inline constexpr std::size_t kMostThreads = 512;  // in a grid
inline constexpr std::size_t kLargestRecord = 32;

struct Buffer {
  const char* name;
  std::size_t bytes;
  bool starts_as_zeros;
};

inline constexpr std::array<Buffer, 5> kBuffers = {{
    {"in", 256 * sizeof(unsigned), false},                  // only read
    {"out", kMostThreads * sizeof(unsigned), true},         // a word for each thread
    {"cells", 2 * kMostThreads * sizeof(unsigned), false},  // each block uses its part as it does shared memory
    {"records", kMostThreads* kLargestRecord, false},       // a packed struct for each thread
    {"totals", 16 * sizeof(unsigned), true},                // each is changed by one kind of atomic, from any block
}};

}  // namespace hfb::test::kernels
