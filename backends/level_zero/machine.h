// What all the GPUs share, whichever driver they belong to.
#pragma once

#include <atomic>

#include "backends/level_zero/host_pages.h"
#include "runtime/device/address_ranges.h"

namespace hfb::level_zero {

enum class Placement {
  device,  // for one GPU and its peers
  shared,  // for those and the host; the driver moves it between them
  host,    // for the host and the GPUs of one driver
  mapped,  // ordinary host memory that every driver has mapped
};

struct MemoryNote {
  Gpu* gpu;  // the one that it was made for
  Placement placement;
};

using KnownMemory = AddressRanges<MemoryNote>;

// Owned by the backend, which outlives everything that refers to it. Safe from any thread.
struct Machine {
  std::vector<Gpu*> gpus;  // by driver; fixed once the backend is open
  KnownMemory known_memory;
  HostPages host_pages{gpus};

  // The allocations that the host can write behind the back of a GPU's caches.
  std::atomic<std::size_t> host_writable_count = 0;
};

}  // namespace hfb::level_zero
