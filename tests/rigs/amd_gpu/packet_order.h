// What a queue's packets must say for their results not to depend on luck.
//
// The simulator runs one packet at a time and has no caches, so it gives right answers where hardware would let two
// kernels overlap or read a stale line. The headers show that all the same. AMD's HIP tracks who touches what and so
// gets by with less than these rules, which is why they apply only under SIM_STRICT_ORDER.
#pragma once

#include <hsa/hsa.h>

#include "tests/rigs/amd_gpu/common.h"

namespace hfb::sim {

// One for each queue.
class PacketOrder {
 public:
  struct Packet {
    u16 header;
    bool runs_kernel;  // other than one of ROCr's, which stand for the copy engines
    bool signals;
  };

  // Takes the packets in order. Returns what is wrong with this one, or null.
  const char* judge(Packet packet);

 private:
  bool may_be_running_ = false;               // a kernel
  u32 released_to_ = HSA_FENCE_SCOPE_SYSTEM;  // the scope that the last kernel's writes have reached
  bool has_acquired_ = false;                 // from the system, since the last kernel that signalled
};

}  // namespace hfb::sim
