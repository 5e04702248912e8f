// What stands for a dma-buf: a small file in memory that says where a buffer's pages lie. Any process that has it can
// map them, by way of /proc, for as long as the process that allocated them lives.
#pragma once

#include <array>

#include "tests/rigs/amd_gpu/address_space.h"

namespace hfb::sim::kfd {

struct ExportedBuffer {
  static constexpr u64 kMagic = 0x6675'622d'6d69'7300;

  // Absent unless the descriptor is for one.
  static std::optional<ExportedBuffer> read(int descriptor);

  // False on failure.
  bool write(int descriptor) const;

  // At address 0. Absent if the owner is gone.
  std::optional<Window> map() const;

  u64 magic = kMagic;
  int process = 0;
  int device_file = -1;  // in that process
  u32 serial = 0;
  u64 offset = 0, size = 0;
  Node node = 0;
  u32 flags = 0;
  std::array<u32, 70> metadata{};  // libdrm's amdgpu_bo_metadata, which ROCr uses for its own ends
};

// Another process's descriptor, opened anew. -1 on failure.
int open_descriptor_of(int process, int descriptor);

}  // namespace hfb::sim::kfd
