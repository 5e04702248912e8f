// The driver's own handles and memory, for programs that call the driver beside HIP, as a SYCL runtime does.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "runtime/device/memory.h"

namespace hfb {

// Zero where the driver has no such thing.
struct NativeHandles {
  std::uint64_t module = 0;
  std::uint64_t device = 0;
  std::uint64_t context = 0;
};

// A context that the program has made, and keeps for the life of the process.
struct NativeContext {
  std::uint64_t context;
  std::span<const std::uint64_t> devices;  // not empty, and each once
};

enum class NativeQueue : std::uint64_t {};
enum class NativeEvent : std::uint64_t {};

// Of a handle that the program gives us. It passes only if the call succeeds.
enum class Ownership { borrowed, handed_over };

// An allocation that the program has from the driver.
struct ForeignMemory {
  MutableBytes bytes;
  MemoryKind kind;
};

// Set for good once the program has been given the driver's handles, or has given us its own. Until then there is no
// memory but ours in the context, and no call pays for asking the driver about an address.
inline constinit std::atomic<bool> program_shares_driver = false;

}  // namespace hfb
