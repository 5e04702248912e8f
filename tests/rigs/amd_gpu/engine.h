// A queue of any kind, as the packet processor sees it.
#pragma once

#include <atomic>

#include "tests/rigs/amd_gpu/common.h"

namespace hfb::sim {

// Used only under the packet processor's lock.
class Engine {
 public:
  virtual ~Engine() = default;

  // Does a bounded amount of work and never waits. False if there was none that it could do.
  virtual bool advance() = 0;

  bool is_paused = false;

  // It has the global wave sync unit, and the driver runs it with the GPU to itself.
  std::atomic<bool> is_cooperative = false;
};

}  // namespace hfb::sim
