// Adding each kind of node, and changing it in a graph or in an executable graph.
//
// All three take the same parameters, which one overload of work_of() for each kind turns into checked work.

#include "runtime/core/copies.h"
#include "runtime/core/launch.h"
#include "runtime/core/words.h"
#include "runtime/hip/copies_3d.h"
#include "runtime/hip/graph/graph.h"
#include "runtime/hip/symbols.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

struct LinearCopy {
  void* to;
  const void* from;
  size_t size;
  hipMemcpyKind kind;
};

struct SymbolCopy {
  LinearCopy copy;  // one of its ends is the symbol
  size_t offset;
  bool is_to_symbol;
};

Error no_parameters() { return fail(Errc::invalid_argument, "the parameters are null"); }

Result<Work> work_of(Session&, NoWork work) { return work; }
Result<Work> work_of(Session&, hipChildGraphNodeParams child) { return ChildGraph{child.graph}; }

Result<Work> work_of(Session& session, const hipKernelNodeParams* kernel) {
  if (!kernel) return no_parameters();
  HFB_TRY(const Arguments arguments, module_arguments(kernel->kernelParams, kernel->extra));
  const LaunchRequest request{in_threads(kernel->gridDim, kernel->blockDim), kernel->blockDim, kernel->sharedMemBytes,
                              nullptr, arguments};
  HFB_TRY(RecordedDispatch dispatch, record_launch(session, session.current(), kernel->func, request));
  return dispatch;
}

Result<Work> work_of(Session& session, const Copy& copy) {
  HFB_TRY(const Copy work, checked(session, session.current().device(), copy));
  return work;
}

Result<Work> work_of(Session& session, const hipMemcpy3DParms* parameters) {
  HFB_TRY(const Copy copy, copy_in_3d(session, parameters));
  return work_of(session, copy);
}

Result<Work> work_of(Session& session, const HIP_MEMCPY3D* parameters) {
  HFB_TRY(const Copy copy, copy_in_drivers_terms(session, parameters));
  return work_of(session, copy);
}

Result<Work> work_of(Session& session, LinearCopy copy) {
  return work_of(session, linear_copy(copy.to, copy.from, copy.size, copy.kind));
}

Result<Work> work_of(Session& session, SymbolCopy symbol) {
  LinearCopy& copy = symbol.copy;
  if (copy.kind == (symbol.is_to_symbol ? hipMemcpyDeviceToHost : hipMemcpyHostToDevice)) {
    return refuse(hipErrorInvalidMemcpyDirection, "a symbol is not on the host");
  }
  HFB_TRY(std::byte * address,
          symbol_address(session, symbol.is_to_symbol ? copy.to : copy.from, symbol.offset, copy.size));
  if (symbol.is_to_symbol) {
    copy.to = address;
  } else {
    copy.from = address;
  }
  return work_of(session, copy);
}

Result<Work> work_of(Session& session, const hipMemsetParams* fill) {
  if (!fill) return no_parameters();
  HFB_CHECK(require(fill->width > 0 && fill->height > 0, "the width or the height is 0"));
  const size_t pitch = fill->height == 1 ? fill->width * fill->elementSize : fill->pitch;
  HFB_TRY(const Fill given,
          fill_of_values({fill->dst, pitch}, {fill->width, fill->height}, fill->value, fill->elementSize));
  HFB_TRY(const Fill work, checked(session, given));
  return work;
}

// Before HIP 7, the driver's calls took a struct of their own.
struct DriverFill {
  const hipMemsetParams* given;
};

Result<Work> work_of(Session& session, DriverFill fill) {
  if (!fill.given || !is_before_7()) return work_of(session, fill.given);
  struct Older {
    void* dst;
    size_t pitch;
    unsigned value, element_size;
    size_t width, height;
  };
  const auto& older = *reinterpret_cast<const Older*>(fill.given);
  const hipMemsetParams newer{older.dst, older.element_size, older.height, older.pitch, older.value, older.width};
  return work_of(session, &newer);
}

Result<Work> work_of(Session&, const hipHostNodeParams* host) {
  HFB_CHECK(require(host && host->fn, "the parameters or the function is null"));
  return HostCall{host->fn, host->userData};
}

Result<Work> work_of(Session& session, const hipBatchMemOpNodeParams* words) {
  if (!words) return no_parameters();
  HFB_TRY(UseWords work, checked_words(session, words->paramArray, words->count, words->flags));
  return work;
}

template <class EventWork>
Result<Work> event_work(Session& session, hipEvent_t handle) {
  HFB_CHECK(require(handle, "the event is null"));
  HFB_TRY(auto event, session.events.find(handle));
  return EventWork{handle, std::move(event)};
}

Result<Work> work_of(Session& session, hipEventRecordNodeParams record) {
  return event_work<RecordEvent>(session, record.event);
}
Result<Work> work_of(Session& session, hipEventWaitNodeParams wait) {
  return event_work<WaitForEvent>(session, wait.event);
}

Result<Work> work_of(Session& session, hipMemAllocNodeParams* memory) {
  if (!memory) return no_parameters();
  const hipMemPoolProps& pool = memory->poolProps;
  HFB_CHECK(require(memory->bytesize > 0 && pool.allocType == hipMemAllocationTypePinned &&
                        pool.location.type == hipMemLocationTypeDevice,
                    "the size is 0, or the memory is not pinned memory of a device"));
  HFB_TRY(Context * context, session.context(pool.location.id));
  HFB_TRY(const auto users, list_of(memory->accessDescs, memory->accessDescCount));
  HFB_TRY(AllocateMemory work, session.allocate_for_graph(*context, memory->bytesize));
  for (const hipMemAccessDesc& access : users) {
    HFB_TRY(const Context* user, session.context(access.location.id));
    if (user != context && access.flags != hipMemAccessFlagsProtNone)
      HFB_CHECK(user->device().map_peer_memory(*work.allocation.memory));
  }
  memory->dptr = work.allocation.bytes.data();
  return work;
}

Result<Work> work_of(Session& session, hipMemFreeNodeParams memory) {
  HFB_TRY(const FreeMemory work, session.free_in_graph(memory.dptr));
  return work;
}

Result<Work> work_of(Session& session, hipGraphNodeParams* any) {
  if (!any) return no_parameters();
  switch (any->type) {
    case hipGraphNodeTypeKernel: return work_of(session, &any->kernel);
    case hipGraphNodeTypeMemcpy: return work_of(session, &any->memcpy.copyParams);
    case hipGraphNodeTypeMemset: return work_of(session, &any->memset);
    case hipGraphNodeTypeHost: return work_of(session, &any->host);
    case hipGraphNodeTypeGraph: return work_of(session, any->graph);
    case hipGraphNodeTypeEmpty: return NoWork();
    case hipGraphNodeTypeWaitEvent: return work_of(session, any->eventWait);
    case hipGraphNodeTypeEventRecord: return work_of(session, any->eventRecord);
    case hipGraphNodeTypeMemAlloc: return work_of(session, &any->alloc);
    case hipGraphNodeTypeMemFree: return work_of(session, any->free);
    case hipGraphNodeTypeExtSemaphoreSignal:
    case hipGraphNodeTypeExtSemaphoreWait:
    case hipGraphNodeTypeBatchMemOp:
      return fail(Errc::unsupported, "nodes of type ", static_cast<int>(any->type), " are not supported");
    default: return fail(Errc::invalid_argument, "there is no type of node ", static_cast<int>(any->type));
  }
}

CopyParameters copy_parameters_of(const auto& parameters) {
  using Given = std::remove_cvref_t<decltype(parameters)>;
  if constexpr (std::is_convertible_v<Given, const hipMemcpy3DParms*>) return *parameters;
  if constexpr (std::is_same_v<Given, hipGraphNodeParams*>) {
    if (parameters->type == hipGraphNodeTypeMemcpy) return parameters->memcpy.copyParams;
  }
  if constexpr (std::is_same_v<Given, const HIP_MEMCPY3D*>) {
    if (release() != Release::v5) return *parameters;
  }
  return {};
}

struct NewNode {
  hipGraphNode_t* handle;
  hipGraph_t graph;
  const hipGraphNode_t* after;
  size_t after_count;
};

hipError_t add_node(const char* call, NewNode place, auto parameters) {
  return entry(call, [&](Session& session) -> Status {
    HFB_CHECK(require_outputs(place.handle));
    HFB_TRY(const auto after, list_of(place.after, place.after_count));
    HFB_TRY(const Work work, work_of(session, parameters));
    const Graphs::Lock lock(session.graphs);
    HFB_TRY(*place.handle, session.graphs.add_node(place.graph, after, work));
    (*session.graphs.node(*place.handle))->copy_parameters = copy_parameters_of(parameters);
    return {};
  });
}

// Other nodes have been given the memory's address.
Result<Work> changed_work_of(Session& session, auto parameters) {
  HFB_TRY(Work work, work_of(session, parameters));
  if (type_of(work) != hipGraphNodeTypeMemAlloc && type_of(work) != hipGraphNodeTypeMemFree) return work;
  return fail(Errc::unsupported, "a node that allocates or frees memory cannot be changed");
}

hipError_t change_node(const char* call, hipGraphNode_t handle, auto parameters) {
  return entry(call, [&](Session& session) -> Status {
    HFB_TRY(Work work, changed_work_of(session, parameters));
    const Graphs::Lock lock(session.graphs);
    HFB_TRY(Node * node, session.graphs.node(handle));
    HFB_CHECK(session.graphs.set_work(*node, std::move(work)));
    node->copy_parameters = copy_parameters_of(parameters);
    return {};
  });
}

hipError_t change_step(const char* call, hipGraphExec_t handle, hipGraphNode_t node, auto parameters) {
  return entry(call, [&](Session& session) -> Status {
    HFB_TRY(const auto exec, session.graph_execs.find(handle));
    HFB_TRY(Work work, changed_work_of(session, parameters));
    const auto* child = std::get_if<ChildGraph>(&work);
    if (!child) return exec->set_work(node, std::move(work));
    HFB_TRY(Plan plan, plan_of(session, child->graph));
    return exec->update_child(node, std::move(plan));
  });
}

}  // namespace

hipError_t hipGraphAddNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after, size_t after_count,
                           hipGraphNodeParams* parameters) {
  return add_node(__func__, {node, graph, after, after_count}, parameters);
}

hipError_t hipGraphNodeSetParams(hipGraphNode_t node, hipGraphNodeParams* parameters) {
  return change_node(__func__, node, parameters);
}

hipError_t hipGraphExecNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, hipGraphNodeParams* parameters) {
  return change_step(__func__, exec, node, parameters);
}

hipError_t hipGraphAddKernelNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                 size_t after_count, const hipKernelNodeParams* parameters) {
  return add_node(__func__, {node, graph, after, after_count}, parameters);
}

hipError_t hipGraphKernelNodeSetParams(hipGraphNode_t node, const hipKernelNodeParams* parameters) {
  return change_node(__func__, node, parameters);
}

hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node,
                                           const hipKernelNodeParams* parameters) {
  return change_step(__func__, exec, node, parameters);
}

hipError_t hipGraphAddMemcpyNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                 size_t after_count, const hipMemcpy3DParms* parameters) {
  return add_node(__func__, {node, graph, after, after_count}, parameters);
}

hipError_t hipGraphMemcpyNodeSetParams(hipGraphNode_t node, const hipMemcpy3DParms* parameters) {
  return change_node(__func__, node, parameters);
}

hipError_t hipGraphExecMemcpyNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, hipMemcpy3DParms* parameters) {
  return change_step(__func__, exec, node, parameters);
}

hipError_t hipGraphAddMemcpyNode1D(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                   size_t after_count, void* to, const void* from, size_t size, hipMemcpyKind kind) {
  return add_node(__func__, {node, graph, after, after_count}, LinearCopy{to, from, size, kind});
}

hipError_t hipGraphMemcpyNodeSetParams1D(hipGraphNode_t node, void* to, const void* from, size_t size,
                                         hipMemcpyKind kind) {
  return change_node(__func__, node, LinearCopy{to, from, size, kind});
}

hipError_t hipGraphExecMemcpyNodeSetParams1D(hipGraphExec_t exec, hipGraphNode_t node, void* to, const void* from,
                                             size_t size, hipMemcpyKind kind) {
  return change_step(__func__, exec, node, LinearCopy{to, from, size, kind});
}

hipError_t hipGraphAddMemcpyNodeFromSymbol(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                           size_t after_count, void* to, const void* symbol, size_t size, size_t offset,
                                           hipMemcpyKind kind) {
  return add_node(__func__, {node, graph, after, after_count}, SymbolCopy{{to, symbol, size, kind}, offset, false});
}

hipError_t hipGraphMemcpyNodeSetParamsFromSymbol(hipGraphNode_t node, void* to, const void* symbol, size_t size,
                                                 size_t offset, hipMemcpyKind kind) {
  return change_node(__func__, node, SymbolCopy{{to, symbol, size, kind}, offset, false});
}

hipError_t hipGraphExecMemcpyNodeSetParamsFromSymbol(hipGraphExec_t exec, hipGraphNode_t node, void* to,
                                                     const void* symbol, size_t size, size_t offset,
                                                     hipMemcpyKind kind) {
  return change_step(__func__, exec, node, SymbolCopy{{to, symbol, size, kind}, offset, false});
}

hipError_t hipGraphAddMemcpyNodeToSymbol(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                         size_t after_count, const void* symbol, const void* from, size_t size,
                                         size_t offset, hipMemcpyKind kind) {
  return add_node(__func__, {node, graph, after, after_count},
                  SymbolCopy{{const_cast<void*>(symbol), from, size, kind}, offset, true});
}

hipError_t hipGraphMemcpyNodeSetParamsToSymbol(hipGraphNode_t node, const void* symbol, const void* from, size_t size,
                                               size_t offset, hipMemcpyKind kind) {
  return change_node(__func__, node, SymbolCopy{{const_cast<void*>(symbol), from, size, kind}, offset, true});
}

hipError_t hipGraphExecMemcpyNodeSetParamsToSymbol(hipGraphExec_t exec, hipGraphNode_t node, const void* symbol,
                                                   const void* from, size_t size, size_t offset, hipMemcpyKind kind) {
  return change_step(__func__, exec, node, SymbolCopy{{const_cast<void*>(symbol), from, size, kind}, offset, true});
}

hipError_t hipGraphAddMemsetNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                 size_t after_count, const hipMemsetParams* parameters) {
  return add_node(__func__, {node, graph, after, after_count}, parameters);
}

hipError_t hipGraphMemsetNodeSetParams(hipGraphNode_t node, const hipMemsetParams* parameters) {
  return change_node(__func__, node, parameters);
}

hipError_t hipGraphExecMemsetNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node,
                                           const hipMemsetParams* parameters) {
  return change_step(__func__, exec, node, parameters);
}

hipError_t hipGraphAddHostNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after, size_t after_count,
                               const hipHostNodeParams* parameters) {
  return add_node(__func__, {node, graph, after, after_count}, parameters);
}

hipError_t hipGraphHostNodeSetParams(hipGraphNode_t node, const hipHostNodeParams* parameters) {
  return change_node(__func__, node, parameters);
}

hipError_t hipGraphExecHostNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node,
                                         const hipHostNodeParams* parameters) {
  return change_step(__func__, exec, node, parameters);
}

hipError_t hipGraphAddEventRecordNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                      size_t after_count, hipEvent_t event) {
  return add_node(__func__, {node, graph, after, after_count}, hipEventRecordNodeParams{event});
}

hipError_t hipGraphEventRecordNodeSetEvent(hipGraphNode_t node, hipEvent_t event) {
  return change_node(__func__, node, hipEventRecordNodeParams{event});
}

hipError_t hipGraphExecEventRecordNodeSetEvent(hipGraphExec_t exec, hipGraphNode_t node, hipEvent_t event) {
  return change_step(__func__, exec, node, hipEventRecordNodeParams{event});
}

hipError_t hipGraphAddEventWaitNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                    size_t after_count, hipEvent_t event) {
  return add_node(__func__, {node, graph, after, after_count}, hipEventWaitNodeParams{event});
}

hipError_t hipGraphEventWaitNodeSetEvent(hipGraphNode_t node, hipEvent_t event) {
  return change_node(__func__, node, hipEventWaitNodeParams{event});
}

hipError_t hipGraphExecEventWaitNodeSetEvent(hipGraphExec_t exec, hipGraphNode_t node, hipEvent_t event) {
  return change_step(__func__, exec, node, hipEventWaitNodeParams{event});
}

hipError_t hipGraphAddBatchMemOpNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                     size_t after_count, const hipBatchMemOpNodeParams* parameters) {
  return add_node(__func__, {node, graph, after, after_count}, parameters);
}

hipError_t hipGraphBatchMemOpNodeSetParams(hipGraphNode_t node, hipBatchMemOpNodeParams* parameters) {
  return change_node(__func__, node, parameters);
}

hipError_t hipGraphExecBatchMemOpNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node,
                                               const hipBatchMemOpNodeParams* parameters) {
  return change_step(__func__, exec, node, parameters);
}

hipError_t hipGraphAddChildGraphNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                     size_t after_count, hipGraph_t child) {
  return add_node(__func__, {node, graph, after, after_count}, hipChildGraphNodeParams{child});
}

hipError_t hipGraphExecChildGraphNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, hipGraph_t child) {
  return change_step(__func__, exec, node, hipChildGraphNodeParams{child});
}

hipError_t hipGraphAddEmptyNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                size_t after_count) {
  return add_node(__func__, {node, graph, after, after_count}, NoWork());
}

hipError_t hipGraphAddMemAllocNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                   size_t after_count, hipMemAllocNodeParams* parameters) {
  return add_node(__func__, {node, graph, after, after_count}, parameters);
}

hipError_t hipGraphAddMemFreeNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                  size_t after_count, void* pointer) {
  return add_node(__func__, {node, graph, after, after_count}, hipMemFreeNodeParams{pointer});
}

// The driver's forms. The memory says which devices it concerns, so the context is of no use.

hipError_t hipDrvGraphAddMemcpyNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                    size_t after_count, const HIP_MEMCPY3D* parameters, hipCtx_t) {
  return add_node(__func__, {node, graph, after, after_count}, parameters);
}

hipError_t hipDrvGraphMemcpyNodeSetParams(hipGraphNode_t node, const HIP_MEMCPY3D* parameters) {
  return change_node(__func__, node, parameters);
}

hipError_t hipDrvGraphExecMemcpyNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, const HIP_MEMCPY3D* parameters,
                                              hipCtx_t) {
  return change_step(__func__, exec, node, parameters);
}

hipError_t hipDrvGraphAddMemsetNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                    size_t after_count, const hipMemsetParams* parameters, hipCtx_t) {
  return add_node(__func__, {node, graph, after, after_count}, DriverFill{parameters});
}

hipError_t hipDrvGraphExecMemsetNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node,
                                              const hipMemsetParams* parameters, hipCtx_t) {
  return change_step(__func__, exec, node, DriverFill{parameters});
}

hipError_t hipDrvGraphAddMemFreeNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                     size_t after_count, hipDeviceptr_t pointer) {
  return add_node(__func__, {node, graph, after, after_count}, hipMemFreeNodeParams{pointer});
}
