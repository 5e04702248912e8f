// Making graphs, joining their nodes, and asking about their shape.

#include "runtime/hip/graph/graph.h"

#include <climits>
#include <fstream>

#include "runtime/base/os/paths.h"
#include "runtime/core/graph/dot.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

// With no list, `count` gets the number. Otherwise it gives the list's room, and what is left of that is set to null.
Status store_nodes(const auto& nodes, hipGraphNode_t* list, size_t* count) {
  HFB_CHECK(require_outputs(count));
  const size_t stored = list ? std::min(*count, nodes.size()) : nodes.size();
  if (list) std::fill(std::copy_n(nodes.begin(), stored, list), list + *count, nullptr);
  return store(count, stored);
}

using ChangeEdges = Status (Graphs::*)(hipGraph_t, std::span<const hipGraphNode_t>, std::span<const hipGraphNode_t>);

hipError_t change_edges(const char* call, ChangeEdges change, hipGraph_t graph, const hipGraphNode_t* from,
                        const hipGraphNode_t* to, size_t count) {
  const auto body = [&](Graphs& graphs) -> Status {
    HFB_TRY(const auto starts, list_of(from, count));
    HFB_TRY(const auto ends, list_of(to, count));
    return (graphs.*change)(graph, starts, ends);
  };
  return entry(call, on_graphs(body));
}

Status check_references(hipUserObject_t object, unsigned count) {
  return require(object && count > 0 && count <= INT_MAX, "the object is null, or the count is 0 or above INT_MAX");
}

// The object must be held already, by `holder` or by the program.
Status retain(Graphs& graphs, UserReferences& holder, hipUserObject_t object, unsigned count) {
  HFB_CHECK(check_references(object, count));
  const auto& known = holder.entries.contains(object) ? holder.entries : graphs.programs_objects.entries;
  if (!known.contains(object))
    return fail(Errc::invalid_argument, hex(object), " is not an object that the program holds");
  holder.entries.try_emplace(object, UserReferences::Entry{known.at(object).object}).first->second.count += count;
  return {};
}

}  // namespace

hipError_t hipGraphCreate(hipGraph_t* graph, unsigned flags) {
  const auto body = [&](Graphs& graphs) -> Status {
    HFB_CHECK(require(graph && flags == 0, "the pointer for the result is null, or the flags are not 0"));
    return store(graph, graphs.create());
  };
  return entry(__func__, on_graphs(body));
}

hipError_t hipGraphDestroy(hipGraph_t graph) {
  const auto body = [&](Graphs& graphs) -> Status {
    HFB_CHECK(require(graph, "the graph is null"));
    const Result<Graph*> found = graphs.graph(graph);
    if (!found) return refuse(hipErrorIllegalState, found.error().message);
    if ((*found)->is_borrowed)
      return refuse(hipErrorIllegalState, "the graph belongs to a child node, or to a capture");
    graphs.destroy(graph);
    return {};
  };
  return cleanup_entry(__func__, on_graphs(body));
}

hipError_t hipGraphClone(hipGraph_t* clone, hipGraph_t graph) {
  const auto body = [&](Graphs& graphs) -> Status {
    HFB_CHECK(require_outputs(clone));
    HFB_TRY(*clone, graphs.clone(graph));
    return {};
  };
  return entry(__func__, on_graphs(body));
}

hipError_t hipGraphNodeFindInClone(hipGraphNode_t* node, hipGraphNode_t original, hipGraph_t clone) {
  const auto body = [&](Graphs& graphs) -> Status {
    HFB_TRY(const Graph* found, graphs.graph(clone));
    const auto copy = found->copies.find(original);
    HFB_CHECK(require(copy != found->copies.end() && found->nodes.contains(copy->second),
                      "the graph has no copy of that node"));
    return store(node, copy->second);
  };
  return entry(__func__, on_graphs(body));
}

hipError_t hipGraphAddDependencies(hipGraph_t graph, const hipGraphNode_t* from, const hipGraphNode_t* to,
                                   size_t count) {
  return change_edges(__func__, &Graphs::add_edges, graph, from, to, count);
}

hipError_t hipGraphRemoveDependencies(hipGraph_t graph, const hipGraphNode_t* from, const hipGraphNode_t* to,
                                      size_t count) {
  return change_edges(__func__, &Graphs::remove_edges, graph, from, to, count);
}

hipError_t hipGraphGetEdges(hipGraph_t graph, hipGraphNode_t* from, hipGraphNode_t* to, size_t* count) {
  const auto body = [&](Graphs& graphs) -> Status {
    HFB_TRY(const Graph* found, graphs.graph(graph));
    HFB_CHECK(require(count && !from == !to, "the count is null, or only one of the lists is"));
    std::vector<hipGraphNode_t> starts, ends;
    for (hipGraphNode_t node : found->nodes) {
      const NodeSet& dependents = (*graphs.node(node))->dependents;
      starts.insert(starts.end(), dependents.size(), node);
      ends.insert(ends.end(), dependents.begin(), dependents.end());
    }
    size_t room = *count;
    HFB_CHECK(store_nodes(starts, from, &room));
    return store_nodes(ends, to, count);
  };
  return entry(__func__, on_graphs(body));
}

hipError_t hipGraphGetNodes(hipGraph_t graph, hipGraphNode_t* nodes, size_t* count) {
  const auto body = [&](Graphs& graphs) -> Status {
    HFB_TRY(const Graph* found, graphs.graph(graph));
    HFB_TRY(const std::vector<hipGraphNode_t> order, graphs.sorted(*found));
    return store_nodes(order, nodes, count);
  };
  return entry(__func__, on_graphs(body));
}

hipError_t hipGraphGetRootNodes(hipGraph_t graph, hipGraphNode_t* nodes, size_t* count) {
  const auto body = [&](Graphs& graphs) -> Status {
    HFB_TRY(const Graph* found, graphs.graph(graph));
    NodeSet roots = found->nodes;
    std::erase_if(roots, [&](hipGraphNode_t node) { return !(*graphs.node(node))->dependencies.empty(); });
    return store_nodes(roots, nodes, count);
  };
  return entry(__func__, on_graphs(body));
}

hipError_t hipGraphNodeGetDependencies(hipGraphNode_t node, hipGraphNode_t* nodes, size_t* count) {
  const auto body = [&](const Node& found) { return store_nodes(found.dependencies, nodes, count); };
  return entry(__func__, on_node(node, body));
}

hipError_t hipGraphNodeGetDependentNodes(hipGraphNode_t node, hipGraphNode_t* nodes, size_t* count) {
  return entry(__func__, on_node(node, [&](const Node& found) { return store_nodes(found.dependents, nodes, count); }));
}

hipError_t hipGraphNodeGetType(hipGraphNode_t node, hipGraphNodeType* type) {
  return entry(__func__, on_node(node, [&](const Node& found) { return store(type, type_of(found.work)); }));
}

hipError_t hipGraphDestroyNode(hipGraphNode_t node) {
  return cleanup_entry(__func__, on_graphs([&](Graphs& graphs) { return graphs.remove_node(node); }));
}

hipError_t hipGraphDebugDotPrint(hipGraph_t graph, const char* path, unsigned flags) {
  std::vector<Loaded<Kernel*>> kernels;
  const auto body = [&](Graphs& graphs) -> Status {
    HFB_CHECK(require(path, "the path is null"));
    HFB_TRY(const std::string text, to_dot(graphs, graph, flags, kernels));
    if (std::ofstream file(to_path(path)); file << text << std::flush) return {};
    return refuse(hipErrorOperatingSystem, "cannot write ", printable(path));
  };
  return entry(__func__, on_graphs(body));
}

hipError_t hipUserObjectCreate(hipUserObject_t* object, void* data, hipHostFn_t destroy, unsigned count,
                               unsigned flags) {
  const auto body = [&](Graphs& graphs) -> Status {
    HFB_CHECK(require(object && destroy && flags == hipUserObjectNoDestructorSync,
                      "a pointer is null, or the flags are not hipUserObjectNoDestructorSync"));
    auto* handle = new_handle<hipUserObject_t>();
    HFB_CHECK(check_references(handle, count));
    graphs.programs_objects.entries[handle] = {UserObject(data, destroy), count};
    return store(object, handle);
  };
  return entry(__func__, on_graphs(body));
}

hipError_t hipUserObjectRetain(hipUserObject_t object, unsigned count) {
  const auto body = [&](Graphs& graphs) { return retain(graphs, graphs.programs_objects, object, count); };
  return entry(__func__, on_graphs(body));
}

hipError_t hipUserObjectRelease(hipUserObject_t object, unsigned count) {
  const auto body = [&](Graphs& graphs) -> Status {
    HFB_CHECK(check_references(object, count));
    graphs.release(graphs.programs_objects, object, count);
    return {};
  };
  return cleanup_entry(__func__, on_graphs(body));
}

hipError_t hipGraphRetainUserObject(hipGraph_t graph, hipUserObject_t object, unsigned count, unsigned flags) {
  const auto body = [&](Graphs& graphs) -> Status {
    HFB_TRY(Graph * found, graphs.graph(graph));
    HFB_CHECK(require(flags == 0 || flags == hipGraphUserObjectMove, "unknown flags"));
    HFB_CHECK(retain(graphs, found->user_objects, object, count));
    if (flags == hipGraphUserObjectMove) graphs.release(graphs.programs_objects, object, count);
    return {};
  };
  return entry(__func__, on_graphs(body));
}

hipError_t hipGraphReleaseUserObject(hipGraph_t graph, hipUserObject_t object, unsigned count) {
  const auto body = [&](Graphs& graphs) -> Status {
    HFB_TRY(Graph * found, graphs.graph(graph));
    HFB_CHECK(check_references(object, count));
    graphs.release(found->user_objects, object, count);
    return {};
  };
  return cleanup_entry(__func__, on_graphs(body));
}
