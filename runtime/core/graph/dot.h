// A graph in Graphviz's language.
#pragma once

#include "runtime/core/graph/graph.h"

namespace hfb::hip {

// Needs the graphs' lock held. `flags` are hipGraphDebugDotFlags. The kernels that it names are added to `kernels`,
// which must outlast the lock.
Result<std::string> to_dot(Graphs& graphs, hipGraph_t graph, unsigned flags, std::vector<Loaded<Kernel*>>& kernels);

}  // namespace hfb::hip
