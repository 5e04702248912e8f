// Graphs that are built by hand.

#include "probe.h"

namespace {

void host_function(void*) {}

hipGraph_t new_graph() {
  hipGraph_t graph;
  must(hipGraphCreate(&graph, 0));
  return graph;
}

hipGraphNode_t add_empty(hipGraph_t graph) {
  hipGraphNode_t node;
  must(hipGraphAddEmptyNode(&node, graph, nullptr, 0));
  return node;
}

hipGraphExec_t instance_of(hipGraph_t graph) {
  hipGraphExec_t exec;
  must(hipGraphInstantiateWithFlags(&exec, graph, 0));
  return exec;
}

// A graph with one node of a kind and an empty one, and an instance of it.
struct Sample {
  hipGraph_t graph = new_graph();
  hipGraphNode_t node = nullptr, empty = add_empty(graph);
  hipGraphExec_t exec = nullptr;
};

// `add`, `set` and `set_in_exec` come from CALL, and may be null. `good` is what they take after the node.
Sample probe_kind(auto add, auto set, auto set_in_exec, auto... good) {
  Sample sample;
  add("no result", nullptr, sample.graph, nullptr, 0, good...);
  add("no graph", &sample.node, nullptr, nullptr, 0, good...);
  add("no list", &sample.node, sample.graph, nullptr, 1, good...);
  add("ordinary", &sample.node, sample.graph, &sample.empty, 1, good...);
  sample.exec = instance_of(sample.graph);
  if constexpr (!std::is_null_pointer_v<decltype(set)>) {
    set("no node", nullptr, good...);
    set(undefined("another kind"), sample.empty, good...);
    set("ordinary", sample.node, good...);
  }
  if constexpr (!std::is_null_pointer_v<decltype(set_in_exec)>) {
    set_in_exec("no graph", nullptr, sample.node, good...);
    set_in_exec("no node", sample.exec, nullptr, good...);
    set_in_exec("ordinary", sample.exec, sample.node, good...);
  }
  return sample;
}

template <class T>
void probe_reading(auto get, const Sample& sample, std::string (*show)(const T&)) {
  T* place = ignored<T>();
  add_result([=] { return show(*place); });
  get("ordinary", sample.node, place);
  get(undefined("another kind"), sample.empty, place);
  get("no result", sample.node, kNull<T>);
}

#define KIND(add, set, set_in_exec, ...) probe_kind(CALL(add), CALL(set), CALL(set_in_exec), __VA_ARGS__)
#define ADD(function, what, ...) PROBE(function, what, ignored<hipGraphNode_t>(), new_graph(), nullptr, 0, __VA_ARGS__)

void probe_kernel_nodes() {
  static Label label{};
  static void* arguments[] = {&label};
  const hipKernelNodeParams kernel{dim3(64), nullptr, reinterpret_cast<void*>(plain), dim3(3, 2), arguments, 128};
  const Sample sample =
      KIND(hipGraphAddKernelNode, hipGraphKernelNodeSetParams, hipGraphExecKernelNodeSetParams, &kernel);
  probe_reading<hipKernelNodeParams>(CALL(hipGraphKernelNodeGetParams), sample, [](const auto& got) {
    return text_of(got.gridDim.x) + ' ' + text_of(got.gridDim.y) + ' ' + text_of(got.blockDim.x) + ' ' +
           text_of(got.sharedMemBytes) + ' ' + text_of(got.func == reinterpret_cast<void*>(plain));
  });
  const auto changed = [&](const char* what, auto change) {
    hipKernelNodeParams other = kernel;
    change(other);
    ADD(hipGraphAddKernelNode, what, &other);
  };
  changed("no kernel", [](auto& other) { other.func = nullptr; });
  changed("no arguments", [](auto& other) { other.kernelParams = nullptr; });
  changed("empty grid", [](auto& other) { other.gridDim.x = 0; });
  changed("block of 2048", [](auto& other) { other.blockDim.x = 2048; });
  ADD(hipGraphAddKernelNode, "no parameters", nullptr);

  hipKernelNodeAttrValue value{};
  value.priority = -1;
  PROBE(hipGraphKernelNodeSetAttribute, "priority", sample.node, hipKernelNodeAttributePriority, &value);
  PROBE(hipGraphKernelNodeSetAttribute, "unknown", sample.node, static_cast<hipKernelNodeAttrID>(77), &value);
  hipKernelNodeAttrValue* got = ignored<hipKernelNodeAttrValue>();
  add_result([got] { return text_of(got->priority); });
  PROBE(hipGraphKernelNodeGetAttribute, "priority", sample.node, hipKernelNodeAttributePriority, got);
  PROBE(hipGraphKernelNodeCopyAttributes, "ordinary", sample.node, sample.node);
  PROBE(hipGraphKernelNodeCopyAttributes, "no node", sample.node, nullptr);

  PROBE(hipGraphNodeSetEnabled, "ordinary", sample.exec, sample.node, 0);
  PROBE(hipGraphNodeSetEnabled, "another kind", sample.exec, sample.empty, 0);
  PROBE(hipGraphNodeGetEnabled, "ordinary", sample.exec, sample.node, out<unsigned>());
  PROBE(hipGraphNodeGetEnabled, "another kind", sample.exec, sample.empty, out<unsigned>());

  hipGraphNodeParams any{hipGraphNodeTypeKernel};
  any.kernel = kernel;
  KIND(hipGraphAddNode, hipGraphNodeSetParams, hipGraphExecNodeSetParams, &any);
  any.type = hipGraphNodeTypeCount;
  ADD(hipGraphAddNode, "unknown type", &any);
}

void probe_transfer_nodes(const Fixtures& with) {
  hipMemcpy3DParms copy{nullptr,
                        {1, 1, 1},
                        {with.device, 64, 64, 8},
                        nullptr,
                        {},
                        {with.pinned, 64, 64, 8},
                        {16, 4, 4},
                        hipMemcpyDeviceToHost};
  const Sample volume =
      KIND(hipGraphAddMemcpyNode, hipGraphMemcpyNodeSetParams, hipGraphExecMemcpyNodeSetParams, &copy);
  probe_reading<hipMemcpy3DParms>(CALL(hipGraphMemcpyNodeGetParams), volume, [](const auto& got) {
    return text_of(got.srcPtr.ptr) + ' ' + text_of(got.srcPos.z) + ' ' + text_of(got.extent.width);
  });
  ADD(hipGraphAddMemcpyNode, "no parameters", nullptr);

  KIND(hipGraphAddMemcpyNode1D, hipGraphMemcpyNodeSetParams1D, hipGraphExecMemcpyNodeSetParams1D, with.device,
       with.pinned, kSize, hipMemcpyHostToDevice);
  ADD(hipGraphAddMemcpyNode1D, "no source", with.device, nullptr, kSize, hipMemcpyHostToDevice);
  ADD(hipGraphAddMemcpyNode1D, "past the end", with.device + 1, with.pinned, kSize, hipMemcpyHostToDevice);
  KIND(hipGraphAddMemcpyNodeToSymbol, hipGraphMemcpyNodeSetParamsToSymbol, hipGraphExecMemcpyNodeSetParamsToSymbol,
       variable_symbol(), with.pinned, size_t{8}, size_t{8}, hipMemcpyHostToDevice);
  KIND(hipGraphAddMemcpyNodeFromSymbol, hipGraphMemcpyNodeSetParamsFromSymbol,
       hipGraphExecMemcpyNodeSetParamsFromSymbol, with.pinned, variable_symbol(), size_t{8}, size_t{8},
       hipMemcpyDeviceToHost);
  ADD(hipGraphAddMemcpyNodeToSymbol, "past the end", variable_symbol(), with.pinned, 8, kVariableSize,
      hipMemcpyHostToDevice);
  ADD(hipGraphAddMemcpyNodeToSymbol, "no symbol", nullptr, with.pinned, 8, 0, hipMemcpyHostToDevice);

  const hipMemsetParams fill{with.device, 2, 4, 64, 7, 8};
  const Sample rows = KIND(hipGraphAddMemsetNode, hipGraphMemsetNodeSetParams, hipGraphExecMemsetNodeSetParams, &fill);
  probe_reading<hipMemsetParams>(CALL(hipGraphMemsetNodeGetParams), rows, [](const auto& got) {
    return text_of(got.dst) + ' ' + text_of(got.elementSize) + ' ' + text_of(got.width) + ' ' + text_of(got.pitch);
  });
  const auto bad_fill = [](const char* what, hipMemsetParams other) { ADD(hipGraphAddMemsetNode, what, &other); };
  bad_fill("no memory", {nullptr, 2, 4, 64, 7, 8});
  bad_fill("values of 3 bytes", {with.device, 3, 4, 64, 7, 8});
  bad_fill("no height", {with.device, 2, 0, 64, 7, 8});
  bad_fill("pitch below the width", {with.device, 2, 4, 8, 7, 8});
  bad_fill("past the end", {with.device, 4, 1, 0, 7, kSize});
}

void probe_other_nodes(const Fixtures& with) {
  const hipHostNodeParams host{host_function, with.pinned};
  const Sample call = KIND(hipGraphAddHostNode, hipGraphHostNodeSetParams, hipGraphExecHostNodeSetParams, &host);
  probe_reading<hipHostNodeParams>(CALL(hipGraphHostNodeGetParams), call,
                                   [](const auto& got) { return text_of(got.userData); });
  ADD(hipGraphAddHostNode, "no function", ignored<hipHostNodeParams>());

  const auto show = [](const auto& handle) { return text_of(handle); };
  probe_reading<hipEvent_t>(CALL(hipGraphEventRecordNodeGetEvent),
                            KIND(hipGraphAddEventRecordNode, hipGraphEventRecordNodeSetEvent,
                                 hipGraphExecEventRecordNodeSetEvent, with.event),
                            show);
  probe_reading<hipEvent_t>(
      CALL(hipGraphEventWaitNodeGetEvent),
      KIND(hipGraphAddEventWaitNode, hipGraphEventWaitNodeSetEvent, hipGraphExecEventWaitNodeSetEvent, with.event),
      show);
  ADD(hipGraphAddEventRecordNode, "no event", nullptr);

  probe_kind(CALL(hipGraphAddEmptyNode), nullptr, nullptr);
  const Sample parent =
      probe_kind(CALL(hipGraphAddChildGraphNode), nullptr, CALL(hipGraphExecChildGraphNodeSetParams), call.graph);
  probe_reading<hipGraph_t>(CALL(hipGraphChildGraphNodeGetGraph), parent, show);
  PROBE(hipGraphExecChildGraphNodeSetParams, "another shape", parent.exec, parent.node, new_graph());
  ADD(hipGraphAddChildGraphNode, "no child", nullptr);

  hipMemAllocNodeParams memory{
      {hipMemAllocationTypePinned, hipMemHandleTypeNone, {hipMemLocationTypeDevice, 0}}, nullptr, 0, kSize};
  Sample owner = probe_kind(CALL(hipGraphAddMemAllocNode), nullptr, nullptr, &memory);
  probe_reading<hipMemAllocNodeParams>(CALL(hipGraphMemAllocNodeGetParams), owner,
                                       [](const auto& got) { return text_of(got.bytesize); });
  PROBE(hipGraphInstantiateWithFlags, "allocates, and has an instance", out<hipGraphExec_t>(), owner.graph, 0);
  PROBE(hipGraphClone, "allocates", out<hipGraph_t>(), owner.graph);
  PROBE(hipGraphDestroyNode, "allocates", owner.node);
  const hipGraphNode_t allocation = owner.node;
  PROBE(hipGraphAddMemFreeNode, "no memory", &owner.node, owner.graph, &allocation, 1, nullptr);
  PROBE(hipGraphAddMemFreeNode, "ordinary", &owner.node, owner.graph, &allocation, 1, memory.dptr);
  probe_reading<void*>(CALL(hipGraphMemFreeNodeGetParams), owner, show);
  memory.bytesize = 0;
  ADD(hipGraphAddMemAllocNode, "size 0", &memory);
}

void probe_shapes() {
  PROBE(hipGraphCreate, "no result", nullptr, 0);
  PROBE(hipGraphCreate, "unknown flag", out<hipGraph_t>(), kUnknownFlag);
  const hipGraph_t graph = new_graph();
  const hipGraphNode_t first = add_empty(graph), second = add_empty(graph), foreign = add_empty(new_graph());
  const auto edges = [&](auto probe) {
    probe("no graph", nullptr, &first, &second, 1);
    probe("no list", graph, nullptr, &second, 1);
    probe("none", graph, nullptr, nullptr, 0);
    probe("to itself", graph, &first, &first, 1);
    probe("another graph's node", graph, &first, &foreign, 1);
    probe("ordinary", graph, &first, &second, 1);
    probe("again", graph, &first, &second, 1);
  };
  edges(CALL(hipGraphAddDependencies));

  const auto lists = [](auto probe, auto handle) {
    static hipGraphNode_t list[4];
    for (const size_t room : {1, 4}) {
      size_t* count = out<size_t>();
      *count = room;
      probe("room for " + text_of(room), handle, list, count);
    }
    probe("count", handle, nullptr, out<size_t>());
    probe("no result", handle, list, nullptr);
    probe("no handle", nullptr, nullptr, out<size_t>());
  };
  lists(CALL(hipGraphGetNodes), graph);
  lists(CALL(hipGraphGetRootNodes), graph);
  lists(CALL(hipGraphNodeGetDependencies), second);
  lists(CALL(hipGraphNodeGetDependentNodes), second);
  PROBE(hipGraphGetEdges, "count", graph, nullptr, nullptr, out<size_t>());
  PROBE(hipGraphGetEdges, "one list", graph, ignored<hipGraphNode_t>(), nullptr, ignored<size_t>());
  PROBE(hipGraphNodeGetType, "ordinary", first, out<hipGraphNodeType>());
  PROBE(hipGraphNodeGetType, "no node", nullptr, out<hipGraphNodeType>());
  PROBE(hipGraphDebugDotPrint, "ordinary", graph, "graph.dot", 0);
  PROBE(hipGraphDebugDotPrint, "no folder", graph, "absent/graph.dot", 0);

  hipGraph_t clone;
  PROBE(hipGraphClone, "no graph", &clone, nullptr);
  must(hipGraphClone(&clone, graph));
  PROBE(hipGraphNodeFindInClone, "ordinary", out<hipGraphNode_t>(), first, clone);
  PROBE(hipGraphNodeFindInClone, "another graph's node", out<hipGraphNode_t>(), foreign, clone);
  PROBE(hipGraphNodeFindInClone, "no clone", out<hipGraphNode_t>(), first, graph);
  edges(CALL(hipGraphRemoveDependencies));
  PROBE(hipGraphDestroyNode, "ordinary", first);
  PROBE(hipGraphDestroyNode, "no node", nullptr);
  PROBE(hipGraphDestroy, "ordinary", graph);
  PROBE(hipGraphDestroy, "twice", graph);
  PROBE(hipGraphDestroy, "no graph", nullptr);
}

void probe_instances(const Fixtures& with) {
  const hipGraph_t graph = new_graph(), cycle = new_graph(), other_kind = new_graph();
  add_empty(graph);
  const hipGraphNode_t ring[] = {add_empty(cycle), add_empty(cycle), ring[0]};
  must(hipGraphAddDependencies(cycle, ring, ring + 1, 2));
  must(hipGraphAddEventWaitNode(ignored<hipGraphNode_t>(), other_kind, nullptr, 0, with.event));
  PROBE(hipGraphInstantiate, "ordinary", out<hipGraphExec_t>(), graph, nullptr, nullptr, 0);
  PROBE(hipGraphInstantiate, "no graph", out<hipGraphExec_t>(), nullptr, nullptr, nullptr, 0);
  PROBE(hipGraphInstantiate, "no result", nullptr, graph, nullptr, nullptr, 0);
  PROBE(hipGraphInstantiate, "cycle", out<hipGraphExec_t>(), cycle, nullptr, nullptr, 0);
  for (const unsigned flags : {1U, 8U, kUnknownFlag}) {
    PROBE(hipGraphInstantiateWithFlags, "flags " + text_of(flags), out<hipGraphExec_t>(), graph, flags);
  }
  PROBE(hipGraphInstantiateWithParams, "ordinary", out<hipGraphExec_t>(), graph, ignored<hipGraphInstantiateParams>());
  PROBE(hipGraphInstantiateWithParams, "no parameters", out<hipGraphExec_t>(), graph, nullptr);

  const hipGraphExec_t exec = instance_of(graph);
  PROBE(hipGraphExecGetFlags, "ordinary", exec, out<unsigned long long>());
  const auto update = [&](const char* what, hipGraph_t newer) {
    hipGraphExecUpdateResult result = hipGraphExecUpdateError;
    const hipError_t code = hipGraphExecUpdate(exec, newer, ignored<hipGraphNode_t>(), &result);
    OBSERVE(hipGraphExecUpdate, what, hipGetErrorName(code) + (' ' + text_of(result)));
  };
  update("same shape", graph);
  update("no nodes", new_graph());
  update("another kind", other_kind);
  update("no graph", nullptr);
  const auto launches = [&](auto probe) {
    probe("no graph", nullptr, with.stream);
    for_each_stream(with, [&](const std::string& what, hipStream_t stream) { probe(what, exec, stream); });
  };
  WITH_TWIN(launches, hipGraphLaunch);
  launches(CALL(hipGraphUpload));
  must(hipDeviceSynchronize());
  PROBE(hipGraphExecDestroy, "ordinary", exec);
  PROBE(hipGraphExecDestroy, "no graph", nullptr);
}

void probe_user_objects() {
  static int destroyed = 0;
  const hipHostFn_t destroy = [](void*) { ++destroyed; };
  hipUserObject_t object;
  PROBE(hipUserObjectCreate, "no function", &object, &destroyed, nullptr, 1, hipUserObjectNoDestructorSync);
  PROBE(hipUserObjectCreate, "count 0", &object, &destroyed, destroy, 0, hipUserObjectNoDestructorSync);
  PROBE(hipUserObjectCreate, "no flags", &object, &destroyed, destroy, 1, 0);
  PROBE(hipUserObjectCreate, "ordinary", &object, &destroyed, destroy, 1, hipUserObjectNoDestructorSync);
  const hipGraph_t graph = new_graph();
  for (const unsigned count : {0, 2}) {
    PROBE(hipUserObjectRetain, "count " + text_of(count), object, count);
    PROBE(hipGraphRetainUserObject, "count " + text_of(count), graph, object, count, 0);
    PROBE(hipGraphReleaseUserObject, "count " + text_of(count), graph, object, count);
    PROBE(hipUserObjectRelease, "count " + text_of(count), object, count);
  }
  OBSERVE(hipUserObjectRelease, "destroyed with one left", destroyed);
  must(hipUserObjectRelease(object, 1));
  OBSERVE(hipUserObjectRelease, "destroyed with none left", destroyed);
}

}  // namespace

void probe_graphs() {
  const Fixtures with;
  probe_shapes();
  probe_kernel_nodes();
  probe_transfer_nodes(with);
  probe_other_nodes(with);
  probe_instances(with);
  probe_user_objects();
}
