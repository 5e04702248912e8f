// Copies, fills and the like, in order with a ring's other work. The contracts are those of Queue.
//
// A transfer is one of our own kernels on the ring, so the GPU goes on from it with no help from the host. The copy
// engines take a long line to or from another agent, if they can start at once. A GPU that we have no kernels for does
// everything with its engines, a row at a time, and ROCr's event thread starts each when it is due.
#pragma once

#include "backends/hsa/ring.h"

namespace hfb::hsa {

Status copy_memory(Ring& ring, const Rows& to, const Rows& from, Shape shape);
Status fill_memory(Ring& ring, const Rows& to, Shape shape, Bytes pattern);
Status wait_for_word(Ring& ring, WordTest test);

// Only where the driver has shared virtual memory.
Status prefetch_memory(Ring& ring, Bytes range, hsa_agent_t to);

}  // namespace hfb::hsa
