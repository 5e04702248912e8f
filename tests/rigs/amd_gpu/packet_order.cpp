#include "tests/rigs/amd_gpu/packet_order.h"

#include <algorithm>

namespace hfb::sim {

const char* PacketOrder::judge(Packet packet) {
  const bool waits = bits(packet.header, HSA_PACKET_HEADER_BARRIER, 1) != 0;
  const u32 release = bits(packet.header, HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE, 2);
  const u32 acquire = bits(packet.header, HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE, 2);
  has_acquired_ |= acquire == HSA_FENCE_SCOPE_SYSTEM;

  if (may_be_running_ && !waits) return "it lacks the barrier bit, so it may overtake the kernel before it";
  may_be_running_ = packet.runs_kernel;
  if (packet.runs_kernel) {
    if (released_to_ == HSA_FENCE_SCOPE_NONE) return "the kernel before it has not released its writes";
    if (!has_acquired_) return "it does not acquire from the system, so it may miss what the host or a copy wrote";
    if (acquire == HSA_FENCE_SCOPE_NONE) return "it acquires nothing, so it may miss what the kernel before it wrote";
    released_to_ = release;
  }
  released_to_ = std::max(released_to_, release);
  if (packet.signals && released_to_ != HSA_FENCE_SCOPE_SYSTEM) {
    return "it signals before a kernel's writes are released to the system, so the host or a copy may miss them";
  }
  // A signal lets the host or a copy engine go on, and write what later kernels read.
  if (packet.signals && packet.runs_kernel) has_acquired_ = false;
  return nullptr;
}

}  // namespace hfb::sim
