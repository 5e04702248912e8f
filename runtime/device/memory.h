// The kinds of memory that a device hands out.
#pragma once

#include <array>

#include "runtime/base/bytes.h"

namespace hfb {

enum class MemoryKind {
  device,   // for this device; the host cannot touch it
  pinned,   // host memory that every device can use at the same address
  managed,  // the same promise, but the driver may move the pages
};

// When a kernel's writes are seen outside its device, and it sees those of others.
enum class Coherence {
  usual,     // coarse for device memory, fine for pinned memory, and the best there is for managed memory
  coarse,    // between commands. The device may cache the memory, and do all its atomics in that cache
  fine,      // while the kernel runs, through atomics and fences
  uncached,  // at every access
};

struct MemoryRequest {
  MemoryKind kind;
  std::size_t size;  // above 0
  Coherence coherence = Coherence::usual;
  bool contiguous = false;  // physically, as a network card may need it
};

// What a program says of how it will use managed memory. The last two are no hints: they change its coherence.
enum class Advice {
  read_mostly,
  not_read_mostly,
  preferred_here,
  preferred_nowhere,
  accessed_from_here,
  not_accessed_from_here,
  coarse_grained,
  fine_grained,
};

// Names an allocation to the driver in another process.
using SharedMemoryName = std::array<std::uint32_t, 8>;

// Frees itself. Its owner makes sure first that no work still uses it. Managed memory can also be freed right after
// a module that used it, under the same rules as that module's destructor.
class Memory {
 public:
  explicit Memory(MutableBytes bytes) : bytes_(bytes) {}
  virtual ~Memory() = default;

  // As devices address it.
  MutableBytes bytes() const { return bytes_; }

 private:
  MutableBytes bytes_;
};

}  // namespace hfb
