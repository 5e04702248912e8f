#include "runtime/core/graph/graph.h"

#include <algorithm>

#include "runtime/core/handle_table.h"

namespace hfb::hip {

RecordedDispatch::RecordedDispatch(const Dispatch& dispatch)
    : function(dispatch.function),
      device(dispatch.device),
      launch(dispatch.launch),
      image_(dispatch.kernel.image),
      kernel_(dispatch.kernel.value),
      arguments_(kernel_->info().packed_size()) {
  const std::vector<Parameter>& parameters = kernel_->info().parameters;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    std::copy_n(static_cast<const std::byte*>(launch.arguments[index]), parameters[index].size,
                arguments_.data() + parameters[index].offset);
  }
  launch.arguments = {};
}

Result<Loaded<Kernel*>> RecordedDispatch::kernel() const {
  if (auto image = image_.lock()) return Loaded<Kernel*>{kernel_, std::move(image)};
  return fail(Errc::unknown_kernel, "the graph's kernel ", hex(function),
              " is gone: its library or module has been unloaded, or its device has been reset");
}

void RecordedDispatch::locate_arguments(const Kernel& kernel, std::vector<const void*>& addresses) const {
  addresses.clear();
  for (const Parameter& parameter : kernel.info().parameters) addresses.push_back(arguments_.data() + parameter.offset);
}

void RecordedDispatch::take_storage_of(RecordedDispatch& older) {
  if (arguments_.size() != older.arguments_.size()) return;
  std::ranges::copy(arguments_, older.arguments_.begin());
  arguments_.swap(older.arguments_);
}

hipGraphNodeType type_of(const Work& work) {
  constexpr std::array<hipGraphNodeType, std::variant_size_v<Work>> kTypes = {
      hipGraphNodeTypeKernel,   hipGraphNodeTypeMemcpy,  hipGraphNodeTypeMemset,    hipGraphNodeTypeHost,
      hipGraphNodeTypeGraph,    hipGraphNodeTypeEmpty,   hipGraphNodeTypeWaitEvent, hipGraphNodeTypeEventRecord,
      hipGraphNodeTypeMemAlloc, hipGraphNodeTypeMemFree, hipGraphNodeTypeBatchMemOp};
  return kTypes.at(work.index());
}

Status exchange_work(Work& work, Work& newer) {
  HFB_CHECK(require(work.index() == newer.index(), "the node is of another kind"));
  if (auto* dispatch = std::get_if<RecordedDispatch>(&newer)) {
    auto& older = std::get<RecordedDispatch>(work);
    dispatch->launch.is_cooperative = older.launch.is_cooperative;
    // A program may ask for a node's arguments once, and then set them from that list again and again.
    dispatch->take_storage_of(older);
  }
  std::swap(work, newer);
  return {};
}

hipGraph_t Graphs::create() { return graphs_.try_emplace(new_handle<hipGraph_t>()).first->first; }

Result<Graph*> Graphs::graph(hipGraph_t handle) {
  const auto found = graphs_.find(handle);
  if (found != graphs_.end()) return &found->second;
  return fail(Errc::invalid_argument, hex(handle), " is not a graph, or it has been destroyed");
}

Result<Node*> Graphs::node(hipGraphNode_t handle) {
  const auto found = nodes_.find(handle);
  if (found != nodes_.end()) return &found->second;
  return fail(Errc::invalid_argument, hex(handle), " is not a node, or it has been destroyed");
}

Status Graphs::check_members(hipGraph_t graph, std::span<const hipGraphNode_t> nodes) {
  HFB_CHECK(this->graph(graph));
  for (hipGraphNode_t handle : nodes) {
    HFB_TRY(const Node* found, node(handle));
    if (found->graph != graph) return fail(Errc::invalid_argument, "the node ", hex(handle), " is in another graph");
  }
  return {};
}

bool Graphs::allocates_or_frees(const Graph& graph) {
  return std::ranges::any_of(graph.nodes, [this](hipGraphNode_t handle) {
    const Work& work = nodes_.at(handle).work;
    return std::holds_alternative<AllocateMemory>(work) || std::holds_alternative<FreeMemory>(work);
  });
}

Result<hipGraph_t> Graphs::clone(hipGraph_t original) {
  HFB_TRY(const Graph* source, graph(original));
  if (allocates_or_frees(*source)) {
    return fail(Errc::unsupported, "a graph that allocates or frees memory cannot be cloned, or be a child");
  }
  hipGraph_t handle = create();
  Graph& copy = graphs_.at(handle);
  copy.user_objects = source->user_objects;
  for (hipGraphNode_t each : source->nodes) {
    const Node& model = nodes_.at(each);
    const Result<hipGraphNode_t> added = add_node(handle, {}, model.work);
    if (!added) {
      destroy(handle);
      return added.error();
    }
    Node& made = nodes_.at(copy.copies[each] = *added);
    made.copy_parameters = model.copy_parameters;
    made.attributes = model.attributes;
  }
  for (const auto& [each, made] : copy.copies) {
    for (hipGraphNode_t before : nodes_.at(each).dependencies) {
      nodes_.at(made).dependencies.insert(copy.copies.at(before));
      nodes_.at(copy.copies.at(before)).dependents.insert(made);
    }
  }
  return handle;
}

void Graphs::destroy(hipGraph_t graph) {
  const auto removed = graphs_.extract(graph);
  for (hipGraphNode_t handle : removed.mapped().nodes) discard(nodes_.extract(handle).mapped().work);
  for (const auto& [handle, entry] : removed.mapped().user_objects.entries) discarded_.push_back(entry.object);
}

Status Graphs::adopt(Work& work) {
  auto* child = std::get_if<ChildGraph>(&work);
  if (!child) return {};
  HFB_TRY(child->graph, clone(child->graph));
  graphs_.at(child->graph).is_borrowed = true;
  return {};
}

void Graphs::discard(const Work& work) {
  if (const auto* child = std::get_if<ChildGraph>(&work)) destroy(child->graph);
  if (const auto* memory = std::get_if<AllocateMemory>(&work)) discarded_.push_back(memory->allocation.memory);
}

Result<hipGraphNode_t> Graphs::add_node(hipGraph_t graph, std::span<const hipGraphNode_t> after, Work work) {
  HFB_CHECK(check_members(graph, after));
  NodeSet dependencies(after.begin(), after.end());
  HFB_CHECK(require(dependencies.size() == after.size(), "a dependency is given twice"));
  HFB_CHECK(adopt(work));
  auto* handle = new_handle<hipGraphNode_t>();
  nodes_.emplace(handle, Node{graph, std::move(work), std::move(dependencies)});
  graphs_.at(graph).nodes.insert(handle);
  for (hipGraphNode_t before : after) nodes_.at(before).dependents.insert(handle);
  return handle;
}

Status Graphs::set_work(Node& node, Work work) {
  HFB_CHECK(adopt(work));
  Status exchanged = exchange_work(node.work, work);
  discard(work);
  return exchanged;
}

Status Graphs::remove_node(hipGraphNode_t handle) {
  HFB_TRY(const Node* found, node(handle));
  if (const hipGraphNodeType type = type_of(found->work);
      type == hipGraphNodeTypeMemAlloc || type == hipGraphNodeTypeMemFree) {
    return fail(Errc::unsupported, "a node that allocates or frees memory goes only with its graph");
  }
  for (hipGraphNode_t before : found->dependencies) nodes_.at(before).dependents.erase(handle);
  for (hipGraphNode_t after : found->dependents) nodes_.at(after).dependencies.erase(handle);
  graphs_.at(found->graph).nodes.erase(handle);
  discard(nodes_.extract(handle).mapped().work);
  return {};
}

Status Graphs::check_edges(hipGraph_t graph, std::span<const hipGraphNode_t> from, std::span<const hipGraphNode_t> to,
                           bool must_exist) {
  HFB_CHECK(check_members(graph, from));
  HFB_CHECK(check_members(graph, to));
  std::set<std::pair<hipGraphNode_t, hipGraphNode_t>> seen;
  for (std::size_t index = 0; index < from.size(); ++index) {
    HFB_CHECK(require(from[index] != to[index], "a node cannot depend on itself"));
    HFB_CHECK(require(seen.emplace(from[index], to[index]).second, "an edge is given twice"));
    HFB_CHECK(require(nodes_.at(from[index]).dependents.contains(to[index]) == must_exist,
                      must_exist ? "an edge does not exist" : "an edge exists already"));
  }
  return {};
}

Status Graphs::add_edges(hipGraph_t graph, std::span<const hipGraphNode_t> from, std::span<const hipGraphNode_t> to) {
  HFB_CHECK(check_edges(graph, from, to, false));
  for (std::size_t index = 0; index < from.size(); ++index) {
    nodes_.at(from[index]).dependents.insert(to[index]);
    nodes_.at(to[index]).dependencies.insert(from[index]);
  }
  return {};
}

Status Graphs::remove_edges(hipGraph_t graph, std::span<const hipGraphNode_t> from,
                            std::span<const hipGraphNode_t> to) {
  HFB_CHECK(check_edges(graph, from, to, true));
  for (std::size_t index = 0; index < from.size(); ++index) {
    nodes_.at(from[index]).dependents.erase(to[index]);
    nodes_.at(to[index]).dependencies.erase(from[index]);
  }
  return {};
}

Result<std::vector<hipGraphNode_t>> Graphs::sorted(const Graph& graph) {
  std::unordered_map<hipGraphNode_t, std::size_t> passed;  // how many of a node's dependencies are in `order`
  NodeSet ready;
  for (hipGraphNode_t handle : graph.nodes) {
    if (nodes_.at(handle).dependencies.empty()) ready.insert(handle);
  }
  std::vector<hipGraphNode_t> order;
  while (!ready.empty()) {
    order.push_back(ready.extract(ready.begin()).value());
    for (hipGraphNode_t after : nodes_.at(order.back()).dependents) {
      const std::size_t needed = nodes_.at(after).dependencies.size();
      if (needed == 1 || ++passed[after] == needed) ready.insert(after);
    }
  }
  HFB_CHECK(require(order.size() == graph.nodes.size(), "the graph's edges form a cycle"));
  return order;
}

void Graphs::release(UserReferences& holder, hipUserObject_t object, std::uint64_t count) {
  const auto found = holder.entries.find(object);
  if (found == holder.entries.end() || found->second.count < count) return;
  if (found->second.count > count) {
    found->second.count -= count;
    return;
  }
  discarded_.push_back(found->second.object);
  holder.entries.erase(found);
}

}  // namespace hfb::hip
