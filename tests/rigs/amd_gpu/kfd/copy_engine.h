// An SDMA queue, with the commands that ROCr writes for gfx9 and later.
#pragma once

#include <span>

#include "tests/rigs/amd_gpu/address_space.h"
#include "tests/rigs/amd_gpu/engine.h"

namespace hfb::sim::kfd {

class CopyEngine final : public Engine {
 public:
  // Borrows all three. The read offset and the doorbell count bytes, and never wrap.
  CopyEngine(Node node, std::span<const u32> ring, u64& read_offset, u64& doorbell);

  bool advance() override;

 private:
  using Command = const u32*;

  // Returns the command's length in words, or 0 if it has to wait. Throws MemoryFault.
  u32 run(Command command);
  void copy(Address to, Address from, u64 size);
  void copy_line(Command command);
  void copy_box(Command command);
  void fill(Command command);
  bool poll(Command command);
  // The word at the address that a command starts with.
  template <class T>
  T& target(Command command, Access access);

  const Node node_;
  const std::span<const u32> ring_;
  u64& read_offset_;
  const u64& doorbell_;
  GpuView memory_;
  u64 started_ns_ = 0;  // when the present command's turn came, if that matters
  bool stopped_ = false;
};

}  // namespace hfb::sim::kfd
