// A queue of any kind, as the packet processor sees it.
#pragma once

#include "tests/rigs/amd_gpu/common.h"

namespace hfb::sim {

// Used only under the packet processor's lock.
class Engine {
 public:
  virtual ~Engine() = default;

  // Does a bounded amount of work and never waits. False if there was none that it could do.
  virtual bool advance() = 0;

  bool is_paused = false;
};

}  // namespace hfb::sim
