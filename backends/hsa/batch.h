// Packets and their arguments, laid out ahead of time so that a ring only has to copy them.
#pragma once

#include <unordered_set>
#include <vector>

#include "backends/hsa/kernel.h"

namespace hfb::hsa {

class HsaDevice;

// A ring hands out the memory for arguments in chunks of this size.
inline constexpr std::size_t kKernargChunkSize = std::size_t{64} << 10;

class HsaBatch final : public Batch {
 public:
  struct Entry {
    hsa_kernel_dispatch_packet_t packet;
    std::uint32_t offset;  // of its arguments
    Acquire acquire;
  };

  // As many as one chunk has room for.
  struct Part {
    std::vector<Entry> entries;
    std::vector<std::byte> arguments;
    std::vector<std::pair<const HsaKernel*, std::uint32_t>> with_ring_arguments;  // and their offsets
    std::size_t alignment = 1;
  };

  explicit HsaBatch(HsaDevice& device) : device_(device) {}

  Result<bool> launch(Kernel& kernel, const Launch& launch) override;
  Result<bool> copy(const Rows& to, const Rows& from, Shape shape) override;
  Result<bool> fill(const Rows& to, Shape shape, Bytes pattern) override;

  // For a kernel that needs nothing but its packet.
  Status dispatch(const HsaKernel& kernel, const Launch& launch, Acquire acquire);

  const std::vector<Part>& parts() const { return parts_; }
  const std::unordered_set<const HsaKernel*>& kernels() const { return kernels_; }

 private:
  HsaDevice& device_;
  std::vector<Part> parts_;
  std::unordered_set<const HsaKernel*> kernels_;
};

}  // namespace hfb::hsa
