// Runs generated kernels on every backend, and compares the results with those of the simulated AMD GPU.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "tests/support/files.h"

namespace hfb::test::kernels {

struct Compiler {
  int clang;
  int optimization;
};
inline constexpr std::array<Compiler, 4> kCompilers = {{{19, 2}, {22, 2}, {19, 0}, {22, 0}}};

// Such as "clang 19 -O2".
std::string to_string(const Compiler& compiler);

// Seeds go to each compiler in turn, this many at a time, so a seed alone says how to repeat a failure.
inline constexpr std::uint64_t kSeedsInTurn = 50;
inline std::size_t compiler_of(std::uint64_t seed) { return seed / kSeedsInTurn % kCompilers.size(); }

// Builds `count` seeds of one turn as one module. Returns a report on each kernel that does not build, fails or
// differs, and leaves its source in `keep`.
std::vector<std::string> compare_backends(std::uint64_t first_seed, std::uint64_t count, const Path& keep);

}  // namespace hfb::test::kernels
