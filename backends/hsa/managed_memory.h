// Managed memory where the kernel driver has shared virtual memory: ordinary pages, which it maps for the GPUs and
// moves as it is advised to.
#pragma once

#include "backends/hsa/memory.h"

namespace hfb::hsa {

Result<std::unique_ptr<Memory>> allocate_svm(const Topology& topology, HostRanges& ranges, std::size_t size);

// It holds for the whole pages that `range` touches.
Status advise_svm(Bytes range, Advice advice, hsa_agent_t here);

}  // namespace hfb::hsa
