// Instantiating, updating and launching graphs.

#include "runtime/base/log.h"
#include "runtime/hip/graph/graph.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

Result<std::shared_ptr<GraphExec>> make_exec(Session& session, hipGraph_t graph, unsigned long long flags) {
  std::shared_ptr<GraphExec> exec;  // destroyed after the lock is released
  const Graphs::Lock lock(session.graphs);
  HFB_TRY(Graph * found, session.graphs.graph(graph));
  if (!found->instance.expired() && session.graphs.allocates_or_frees(*found)) {
    return fail(Errc::unsupported, "a graph that allocates or frees memory can have only one instance at a time");
  }
  HFB_TRY(Plan plan, Plan::of(session.graphs, graph));
  log(LogLevel::info, "a graph of ", plan.steps.size(), " nodes is instantiated");
  found->instance = exec = std::make_shared<GraphExec>(std::move(plan), flags);
  return exec;
}

// Uploading and node priorities are hints.
Status instantiate(Session& session, hipGraphExec_t* handle, hipGraph_t graph, unsigned long long flags) {
  constexpr unsigned kKnown =
      hipGraphInstantiateFlagAutoFreeOnLaunch | hipGraphInstantiateFlagUpload | hipGraphInstantiateFlagUseNodePriority;
  HFB_CHECK(store(handle, nullptr));
  HFB_CHECK(require(!(flags & ~static_cast<unsigned long long>(kKnown)),
                    "the flags are unknown, or ask for a launch from the device"));
  HFB_TRY(const auto exec, make_exec(session, graph, flags));
  // What cannot be prepared now, a launch tries again and explains.
  std::ignore = exec->prepare(session, session.current().device());
  return store(handle, session.graph_execs.add(exec));
}

// Turns a body that takes the Session and a GraphExec into one that takes the Session.
auto on_exec(hipGraphExec_t handle, auto body) {
  return [handle, body](Session& session) -> Status {
    HFB_TRY(const auto exec, session.graph_execs.find(handle));
    return body(session, *exec);
  };
}

}  // namespace

hipError_t hipGraphInstantiate(hipGraphExec_t* exec, hipGraph_t graph, hipGraphNode_t* bad_node, char* log,
                               size_t log_size) {
  return entry(__func__, [&](Session& session) {
    Status made = instantiate(session, exec, graph, 0);
    if (bad_node) *bad_node = nullptr;
    if (log && log_size > 0) log[made ? 0 : made.error().message.copy(log, log_size - 1)] = '\0';
    return made;
  });
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* exec, hipGraph_t graph, unsigned long long flags) {
  return entry(__func__, [&](Session& session) { return instantiate(session, exec, graph, flags); });
}

hipError_t hipGraphInstantiateWithParams(hipGraphExec_t* exec, hipGraph_t graph,
                                         hipGraphInstantiateParams* parameters) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(parameters, "the parameters are null"));
    Status made = instantiate(session, exec, graph, parameters->flags);
    parameters->errNode_out = nullptr;
    parameters->result_out = made ? hipGraphInstantiateSuccess : hipGraphInstantiateError;
    return made;
  });
}

hipError_t hipGraphExecGetFlags(hipGraphExec_t exec, unsigned long long* flags) {
  return entry(__func__, on_exec(exec, [&](Session&, const GraphExec& found) { return store(flags, found.flags); }));
}

hipError_t hipGraphExecUpdate(hipGraphExec_t exec, hipGraph_t graph, hipGraphNode_t* bad_node,
                              hipGraphExecUpdateResult* result) {
  const auto body = [&](Session& session, GraphExec& found) -> Status {
    HFB_CHECK(require_outputs(bad_node, result));
    *result = hipGraphExecUpdateError;
    HFB_TRY(Plan plan, plan_of(session, graph));
    const Mismatch outcome = found.update(std::move(plan)).value_or(Mismatch{hipGraphExecUpdateSuccess, nullptr});
    *result = outcome.kind;
    *bad_node = outcome.node;
    if (outcome.kind == hipGraphExecUpdateSuccess) return {};
    return refuse(hipErrorGraphExecUpdateFailure,
                  "the graph has other nodes or edges than the one that was instantiated");
  };
  return entry(__func__, on_exec(exec, body));
}

hipError_t hipGraphNodeGetEnabled(hipGraphExec_t exec, hipGraphNode_t node, unsigned* is_enabled) {
  const auto body = [&](Session&, GraphExec& found) -> Status {
    HFB_TRY(const bool answer, found.is_enabled(node));
    return store(is_enabled, answer);
  };
  return entry(__func__, on_exec(exec, body));
}

hipError_t hipGraphNodeSetEnabled(hipGraphExec_t exec, hipGraphNode_t node, unsigned is_enabled) {
  const auto body = [&](Session&, GraphExec& found) { return found.set_enabled(node, is_enabled != 0); };
  return entry(__func__, on_exec(exec, body));
}

hipError_t hipGraphUpload(hipGraphExec_t exec, hipStream_t stream) {
  const auto body = [&](Session& session, GraphExec& found) -> Status {
    HFB_TRY(const auto target, session.stream(stream));
    return found.prepare(session, target->context().device());
  };
  return entry(__func__, on_exec(exec, body));
}

hipError_t hipGraphLaunch(hipGraphExec_t exec, hipStream_t stream) {
  const auto body = [&](Session& session, GraphExec& found) -> Status {
    HFB_TRY(const auto target, session.stream(stream));
    HFB_CHECK(session.captures.check_may_run(*target));
    target->context().pending_frees.collect();  // which a loop of launches would otherwise let grow
    return found.launch(session, target);
  };
  return entry(__func__, on_exec(exec, body));
}

hipError_t hipGraphExecDestroy(hipGraphExec_t exec) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto removed, session.graph_execs.remove(exec));
    removed->retire();
    return {};
  });
}
