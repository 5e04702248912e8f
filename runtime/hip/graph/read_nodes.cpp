// Reading a node's parameters back, and the attributes of kernel nodes.

#include "runtime/hip/graph/graph.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

// Turns a body that takes a Node and its work, which must be of that kind, into one that takes the Session.
template <class Kind>
auto on_work(hipGraphNode_t handle, auto body) {
  return on_node(handle, [body](Node& node) -> Status {
    const Kind* work = std::get_if<Kind>(&node.work);
    HFB_CHECK(require(work, "the node is of another kind"));
    return body(node, *work);
  });
}

hipPitchedPtr as_pitched(const Region& region, Shape shape) {
  const size_t height = region.slice_pitch ? region.slice_pitch / region.row_pitch : shape.height;
  return {region.start, region.row_pitch, shape.width, height};
}

// All but one are hints, and are only kept to be read back.
Status check_node_attribute(hipLaunchAttributeID attribute, const void* value) {
  return require(value && (attribute == hipLaunchAttributeAccessPolicyWindow ||
                           attribute == hipLaunchAttributeCooperative || attribute == hipLaunchAttributePriority),
                 "the value is null, or a node has no such attribute");
}

}  // namespace

// The arguments and the list of them belong to the node. Programs write to both, and then set them again.
hipError_t hipGraphKernelNodeGetParams(hipGraphNode_t node, hipKernelNodeParams* parameters) {
  Loaded<Kernel*> kernel{};  // it outlasts the lock
  const auto body = [&](Node& found, const RecordedDispatch& dispatch) -> Status {
    HFB_TRY(kernel, dispatch.kernel());
    dispatch.locate_arguments(*kernel.value, found.argument_addresses);
    const Launch& launch = dispatch.launch;
    const auto blocks = [&](size_t axis) {
      return static_cast<std::uint32_t>((launch.grid.at(axis) - 1) / launch.block.at(axis) + 1);
    };
    return store(parameters, {{launch.block[0], launch.block[1], launch.block[2]},
                              nullptr,
                              const_cast<void*>(dispatch.function),
                              {blocks(0), blocks(1), blocks(2)},
                              const_cast<void**>(found.argument_addresses.data()),
                              launch.dynamic_shared_size});
  };
  return entry(__func__, on_work<RecordedDispatch>(node, body));
}

hipError_t hipGraphMemcpyNodeGetParams(hipGraphNode_t node, hipMemcpy3DParms* parameters) {
  const auto body = [&](const Node& found, const Copy& copy) {
    if (const auto* given = std::get_if<hipMemcpy3DParms>(&found.copy_parameters)) return store(parameters, *given);
    return store(parameters, {.srcPtr = as_pitched(copy.from, copy.shape),
                              .dstPtr = as_pitched(copy.to, copy.shape),
                              .extent = {copy.shape.width, copy.shape.height, copy.shape.depth},
                              .kind = copy.kind});
  };
  return entry(__func__, on_work<Copy>(node, body));
}

hipError_t hipDrvGraphMemcpyNodeGetParams(hipGraphNode_t node, HIP_MEMCPY3D* parameters) {
  const auto body = [&](const Node& found, const Copy& copy) {
    if (const auto* given = std::get_if<HIP_MEMCPY3D>(&found.copy_parameters)) return store(parameters, *given);
    const hipPitchedPtr from = as_pitched(copy.from, copy.shape), to = as_pitched(copy.to, copy.shape);
    return store(parameters, {.srcMemoryType = hipMemoryTypeUnified,
                              .srcDevice = from.ptr,
                              .srcPitch = from.pitch,
                              .srcHeight = from.ysize,
                              .dstMemoryType = hipMemoryTypeUnified,
                              .dstDevice = to.ptr,
                              .dstPitch = to.pitch,
                              .dstHeight = to.ysize,
                              .WidthInBytes = copy.shape.width,
                              .Height = copy.shape.height,
                              .Depth = copy.shape.depth});
  };
  return entry(__func__, on_work<Copy>(node, body));
}

hipError_t hipGraphMemsetNodeGetParams(hipGraphNode_t node, hipMemsetParams* parameters) {
  const auto body = [&](const Node&, Fill fill) -> Status {
    Rows same = fill.to;
    if (fill.shape.depth > 1) merge_rows(fill.to, same, fill.shape);
    if (fill.shape.depth > 1) return fail(Errc::unsupported, "the node fills a volume, and the struct has no depth");
    return store(parameters, {fill.to.start, static_cast<unsigned>(fill.value_size), fill.shape.height,
                              fill.to.row_pitch, fill.value, fill.shape.width / fill.value_size});
  };
  return entry(__func__, on_work<Fill>(node, body));
}

// The list belongs to the node.
hipError_t hipGraphBatchMemOpNodeGetParams(hipGraphNode_t node, hipBatchMemOpNodeParams* parameters) {
  hipCtx_t context = nullptr;
  if (const hipError_t error = hipCtxGetCurrent(&context)) return error;
  const auto read = [&](const Node&, const UseWords& words) {
    auto* operations = const_cast<hipStreamBatchMemOpParams*>(words.given.data());
    return store(parameters, {context, static_cast<unsigned>(words.given.size()), operations});
  };
  return entry(__func__, on_work<UseWords>(node, read));
}

hipError_t hipGraphHostNodeGetParams(hipGraphNode_t node, hipHostNodeParams* parameters) {
  const auto read = [&](const Node&, const HostCall& call) { return store(parameters, {call.function, call.data}); };
  return entry(__func__, on_work<HostCall>(node, read));
}

hipError_t hipGraphEventRecordNodeGetEvent(hipGraphNode_t node, hipEvent_t* event) {
  const auto read = [&](const Node&, const RecordEvent& record) { return store(event, record.handle); };
  return entry(__func__, on_work<RecordEvent>(node, read));
}

hipError_t hipGraphEventWaitNodeGetEvent(hipGraphNode_t node, hipEvent_t* event) {
  const auto read = [&](const Node&, const WaitForEvent& wait) { return store(event, wait.handle); };
  return entry(__func__, on_work<WaitForEvent>(node, read));
}

hipError_t hipGraphChildGraphNodeGetGraph(hipGraphNode_t node, hipGraph_t* graph) {
  const auto read = [&](const Node&, const ChildGraph& child) { return store(graph, child.graph); };
  return entry(__func__, on_work<ChildGraph>(node, read));
}

hipError_t hipGraphMemAllocNodeGetParams(hipGraphNode_t node, hipMemAllocNodeParams* parameters) {
  const auto body = [&](const Node&, const AllocateMemory& work) {
    const hipMemLocation location{hipMemLocationTypeDevice, work.allocation.device->ordinal()};
    return store(parameters, {{hipMemAllocationTypePinned, hipMemHandleTypeNone, location},
                              nullptr,
                              0,
                              work.size,
                              work.allocation.bytes.data()});
  };
  return entry(__func__, on_work<AllocateMemory>(node, body));
}

hipError_t hipGraphMemFreeNodeGetParams(hipGraphNode_t node, void* pointer) {
  const auto read = [&](const Node&, const FreeMemory& work) {
    return store(static_cast<void**>(pointer), work.pointer);
  };
  return entry(__func__, on_work<FreeMemory>(node, read));
}

hipError_t hipGraphKernelNodeGetAttribute(hipGraphNode_t node, hipLaunchAttributeID attribute,
                                          hipLaunchAttributeValue* value) {
  const auto body = [&](Node& found, const RecordedDispatch& dispatch) -> Status {
    HFB_CHECK(check_node_attribute(attribute, value));
    if (attribute == hipLaunchAttributeCooperative) return store(&value->cooperative, dispatch.launch.is_cooperative);
    // The union was shorter in older releases, so only the member is written.
    const hipLaunchAttributeValue& kept = found.attributes[attribute];
    if (attribute == hipLaunchAttributeAccessPolicyWindow)
      return store(&value->accessPolicyWindow, kept.accessPolicyWindow);
    return store(&value->priority, kept.priority);
  };
  return entry(__func__, on_work<RecordedDispatch>(node, body));
}

hipError_t hipGraphKernelNodeSetAttribute(hipGraphNode_t node, hipLaunchAttributeID attribute,
                                          const hipLaunchAttributeValue* value) {
  const auto body = [&](Node& found, const RecordedDispatch&) -> Status {
    HFB_CHECK(check_node_attribute(attribute, value));
    if (attribute == hipLaunchAttributeCooperative) {
      return store(&std::get<RecordedDispatch>(found.work).launch.is_cooperative, value->cooperative != 0);
    }
    hipLaunchAttributeValue& kept = found.attributes[attribute];
    if (attribute == hipLaunchAttributeAccessPolicyWindow)
      return store(&kept.accessPolicyWindow, value->accessPolicyWindow);
    return store(&kept.priority, value->priority);
  };
  return entry(__func__, on_work<RecordedDispatch>(node, body));
}

hipError_t hipGraphKernelNodeCopyAttributes(hipGraphNode_t from, hipGraphNode_t to) {
  const auto body = [&](Graphs& graphs) -> Status {
    HFB_TRY(const Node* source, graphs.node(from));
    HFB_TRY(Node * target, graphs.node(to));
    HFB_CHECK(
        require(type_of(source->work) == hipGraphNodeTypeKernel && type_of(target->work) == hipGraphNodeTypeKernel,
                "a node is not a kernel's"));
    target->attributes = source->attributes;
    std::get<RecordedDispatch>(target->work).launch.is_cooperative =
        std::get<RecordedDispatch>(source->work).launch.is_cooperative;
    return {};
  };
  return entry(__func__, on_graphs(body));
}
