// What the graph calls share.
#pragma once

#include "runtime/hip/entry.h"

namespace hfb::hip {

// Turns a body that takes the Graphs, with their lock held, into one that takes the Session.
auto on_graphs(auto body) {
  return [body](Session& session) -> Status {
    const Graphs::Lock lock(session.graphs);
    return body(session.graphs);
  };
}

// The same for a body that takes one Node.
auto on_node(hipGraphNode_t handle, auto body) {
  return on_graphs([handle, body](Graphs& graphs) -> Status {
    HFB_TRY(Node * node, graphs.node(handle));
    return body(*node);
  });
}

inline Result<Plan> plan_of(Session& session, hipGraph_t graph) {
  const Graphs::Lock lock(session.graphs);
  return Plan::of(session.graphs, graph);
}

}  // namespace hfb::hip
