// Addresses and device memory that a program gets apart, and joins itself.
#pragma once

#include <memory>

#include "runtime/device/memory.h"

namespace hfb {

class Device;

enum class Access { none, read, read_and_write };

// A file descriptor, which a program can pass to another process.
enum class Descriptor : int {};

// Device memory that has no address.
class PhysicalMemory {
 public:
  virtual ~PhysicalMemory() = default;

  // The caller closes it.
  virtual Result<Descriptor> share() = 0;
};

// Physical memory at some reserved addresses, until this is destroyed. At first no device can use it. Its methods are
// called by one thread at a time.
class Mapping : public Memory {
 public:
  using Memory::Memory;

  virtual Status set_access(Device& user, Access access) = 0;
};

// One device's share of an address space that all devices have in common. Safe from any thread.
class VirtualMemory {
 public:
  virtual ~VirtualMemory() = default;

  // Sizes and addresses are multiples of the first. Multiples of the second get large pages.
  virtual std::size_t granularity() const = 0;
  virtual std::size_t best_granularity() const = 0;

  // They lie at `wish` if that is free. `alignment` is a power of two, or 0.
  virtual Result<std::unique_ptr<Memory>> reserve(std::size_t size, std::size_t alignment, const void* wish) = 0;

  virtual Result<std::unique_ptr<PhysicalMemory>> create(std::size_t size, Coherence coherence) = 0;

  // The descriptor stays open, and the caller's.
  virtual Result<std::unique_ptr<PhysicalMemory>> open(Descriptor shared) = 0;

  // `range` is reserved and vacant. It shows the start of `memory`, which outlives the mapping.
  virtual Result<std::unique_ptr<Mapping>> map(MutableBytes range, PhysicalMemory& memory) = 0;
};

}  // namespace hfb
