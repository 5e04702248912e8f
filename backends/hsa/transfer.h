// Copies and fills, in order with a ring's other work.
//
// ROCr's copy engines do the moving, so no kernel of ours is needed. Each copy waits for the ring's tail, and the ring
// then waits for the copy. The contracts are those of Queue::copy and Queue::fill.
#pragma once

#include "backends/hsa/ring.h"

namespace hfb::hsa {

Status copy_memory(HsaDevice& device, Ring& ring, MutableBytes to, Bytes from);
Status fill_memory(HsaDevice& device, Ring& ring, MutableBytes to, Bytes pattern);

// Only where the driver has shared virtual memory.
Status prefetch_memory(HsaDevice& device, Ring& ring, Bytes range, hsa_agent_t to);

}  // namespace hfb::hsa
