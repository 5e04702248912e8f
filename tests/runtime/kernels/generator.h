// Random kernels that have one right answer: no race, no undefined behaviour, and no dependence on the warp's size.
#pragma once

#include <cstdint>
#include <string>

namespace hfb::test::kernels {

struct BlockShape {
  unsigned x, y, z;
  unsigned threads() const { return x * y * z; }
};

struct Kernel {
  std::uint64_t seed;
  std::string name;
  std::string source;  // it needs <hip/hip_runtime.h>, and can share a file with the kernels of other seeds
  unsigned blocks;
  BlockShape block;
  unsigned dynamic_shared_bytes;
};

// Its parameters are those of memory.h.
Kernel generate(std::uint64_t seed);

}  // namespace hfb::test::kernels
